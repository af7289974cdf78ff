package workload

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"
	"time"
)

// shape is how spans are arranged in traces.
type shape uint8

const (
	nestedAgents shape = iota // nested agents, about 24 spans in all
	oneTree                   // the same, in a single trace
	oneParent                 // a single trace whose root has all other spans as children
	chain                     // a single trace in which each span is the child of the one before
	agentTurn                 // a root over ten calls, each followed by the tool that it asked for
	runOfCalls                // twenty calls and no root
	singleCall                // one call
)

// options say what the generated traces are like.
type options struct {
	shape         shape
	content       bool
	uuids         bool
	responseIDs   bool
	distinctNames bool
}

// The kinds of span, as gen_ai.operation.name spells them.
const (
	agentKind     = "invoke_agent"
	callKind      = "chat"
	toolKind      = "execute_tool"
	retrievalKind = "retrieval"
)

// FailureMessage is the text of each failed span, and is found nowhere else.
const FailureMessage = "deadline exceeded"

type span struct {
	trace, id, parent, name, kind  string
	agent, model, tool, responseID string
	start, end                     time.Time
	in, out, cached                int    // the input includes what was cached
	prompt, reply                  string // already escaped for a JSON string
	asksForTool, cutOff, failed    bool
}

// trace lists children before their parent, as SDKs export them.
type trace []span

func (t trace) root() *span { return &t[len(t)-1] }

// steps yields each call of an agentTurn with its tool.
func (t trace) steps() iter.Seq2[*span, *span] {
	return func(yield func(call, tool *span) bool) {
		for i := 0; i+2 < len(t); i += 2 {
			if !yield(&t[i], &t[i+1]) {
				return
			}
		}
	}
}

// finish picks a format's word for how a call ended.
func (s *span) finish(stop, tool, length string) string {
	switch {
	case s.cutOff:
		return length
	case s.asksForTool:
		return tool
	}
	return stop
}

func (s *span) finishReason() string { return s.finish("stop", "tool_calls", "length") }

func (s *span) addTokens(call *span) {
	s.in += call.in
	s.out += call.out
	s.cached += call.cached
}

func (s *span) duration() time.Duration { return s.end.Sub(s.start) }

var (
	models = []string{"gpt-4o-mini", "gpt-4o", "claude-sonnet-4-5-20250929", "claude-haiku-4-5-20251001"}
	agents = []string{"planner", "critic", "researcher", "summariser", "coder"}
	tools  = []string{"search_web", "lookup_order", "read_file", "run_tests", "send_email"}
)

// generator makes random traces, and adds up their true totals.
type generator struct {
	options
	random *rand.Rand
	prose  prose
	clock  time.Time
	totals Totals
	trace  trace // the one being made
}

func newGenerator(o options, seed uint64) *generator {
	random := rand.New(rand.NewPCG(seed, 0))
	g := &generator{options: o, random: random, clock: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)}
	g.totals = Totals{"errors": 0, "truncated": 0}
	if o.content {
		g.prose = newProse(random)
	}
	return g
}

// traces yields about this many spans. A trace lasts until the next is asked for.
func (g *generator) traces(spans int) iter.Seq[trace] {
	return func(yield func(trace) bool) {
		for left := spans; left > 0; left -= len(g.trace) {
			g.trace = g.trace[:0]
			g.fill(g.newID(2), left)
			g.totals["traces"]++
			if !yield(g.trace) {
				return
			}
		}
	}
}

// fill makes the next trace, in the generator's shape. left is how many spans are still wanted.
func (g *generator) fill(id string, left int) {
	top := &span{trace: id, agent: g.pick(agents)}
	switch g.shape {
	case nestedAgents:
		g.agentRun(top, min(left, 4+g.random.IntN(40)))
	case oneTree, oneParent:
		g.agentRun(top, left)
	case chain:
		for ; left > 1; left-- {
			g.add(g.agent(top))
			top = g.trace.root()
		}
		g.add(g.call(top))
	case agentTurn:
		root := g.agent(top)
		for range 10 {
			call := g.call(&root)
			call.asksForTool = true
			call.model = g.pick(models[2:])
			g.add(call)
			g.add(g.tool(&root))
		}
		g.add(root)
	case runOfCalls:
		for range min(left, 20) {
			top.agent = g.pick(agents)
			g.add(g.call(top))
		}
	case singleCall:
		g.add(g.call(top))
	}
}

// agentRun adds an agent with exactly this many spans. Each level at least halves them.
func (g *generator) agentRun(parent *span, spans int) {
	run := g.agent(parent)
	for left := spans - 1; left > 0; left-- {
		switch roll := g.random.IntN(10); {
		case roll == 0 && left > 3 && g.shape != oneParent:
			size := 2 + g.random.IntN(min(left/2, 2000))
			g.agentRun(&run, size)
			left -= size - 1
		case roll < 6:
			g.add(g.call(&run))
		case roll < 9:
			g.add(g.tool(&run))
		default:
			g.add(g.begin(&run, retrievalKind, "retrieve_docs", 100, 3000))
		}
	}
	g.add(run)
}

// begin starts a span. With content, its prompt and reply have up to about these sizes.
func (g *generator) begin(parent *span, kind, name string, promptBytes, replyBytes int) span {
	s := span{trace: parent.trace, id: g.newID(1), parent: parent.id, agent: parent.agent, kind: kind, name: name, start: g.clock}
	if g.content {
		s.prompt = g.prose.passage(promptBytes)
		s.reply = g.prose.passage(replyBytes)
	}
	return s
}

func (g *generator) agent(parent *span) span {
	name := g.pick(agents)
	s := g.begin(parent, agentKind, agentKind+" "+name, 400, 800)
	s.agent = name
	return s
}

func (g *generator) call(parent *span) span {
	model := g.pick(models)
	s := g.begin(parent, callKind, callKind+" "+model, 3000, 800)
	s.model = model
	s.in = 200 + g.random.IntN(8000)
	s.out = 10 + g.random.IntN(900)
	s.cached = g.random.IntN(2) * g.random.IntN(s.in)
	s.asksForTool = g.random.IntN(2) == 0
	s.cutOff = g.random.IntN(50) == 0
	if g.responseIDs {
		s.responseID = "chatcmpl-" + g.newID(2)
	}
	return s
}

func (g *generator) tool(parent *span) span {
	name := g.pick(tools)
	s := g.begin(parent, toolKind, toolKind+" "+name, 100, 6000)
	s.tool = name
	s.failed = g.random.IntN(30) == 0
	return s
}

// add ends a span and counts it.
func (g *generator) add(s span) {
	g.clock = g.clock.Add(time.Duration(5+g.random.IntN(2000)) * time.Millisecond)
	s.end = g.clock
	g.totals["spans"]++
	if g.distinctNames {
		s.name += " #" + strconv.FormatInt(g.totals["spans"], 10)
	}
	if s.kind == callKind {
		g.totals["model_calls"]++
		g.totals["input_tokens"] += int64(s.in)
		g.totals["output_tokens"] += int64(s.out)
		g.totals["cache_read_tokens"] += int64(s.cached)
	}
	if s.cutOff {
		g.totals["truncated"]++
	}
	if s.failed {
		g.totals["errors"]++
	}
	g.trace = append(g.trace, s)
}

func (g *generator) pick(from []string) string { return from[g.random.IntN(len(from))] }

// newID returns an id of one or two 64-bit words.
func (g *generator) newID(words int) string {
	id := fmt.Sprintf("%016x", g.random.Uint64()|1)
	switch {
	case g.uuids:
		return uuid(id)
	case words == 2:
		return id + g.newID(1)
	}
	return id
}
