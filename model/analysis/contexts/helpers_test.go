package contexts_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	gpt    = "gpt-4o"            // $2.50 in, $1.25 cached
	sonnet = "claude-sonnet-4-5" // $3 in, $0.30 cached, $3.75 written
)

// script writes the spans of one session, one after another.
type script struct {
	store  *modeltest.Store
	now    time.Duration
	spans  int
	trace  string
	parent string
}

// call is a model call. It records a cache count unless that is unknownCount.
type call struct {
	in, out, reasoning    uint32
	cached                int
	written, hour         uint32
	model, agent, name    string
	missReason            string
	cost                  float64
	prompt, reply         []message
	tools                 []string // the names of those offered
	startsWithTheLastCall bool
}

const unknownCount = -1

func newScript() *script {
	return &script{store: modeltest.NewStore(model.Options{Pricer: price.New()}), now: time.Second}
}

func (s *script) next(span modeltest.Span) modeltest.Span {
	s.spans++
	span.ID = fmt.Sprint("s", s.spans)
	span.Trace = s.trace
	span.Parent = s.parent
	span.Start = s.now
	s.now += time.Second
	span.End = s.now
	return span
}

func (s *script) add(span modeltest.Span) string {
	span = s.next(span)
	s.store.Upsert(s.store.Record(span))
	return span.ID
}

func (s *script) begin(kind record.Kind, session string) *script {
	s.trace = fmt.Sprint("t", s.spans)
	s.parent = ""
	s.parent = s.add(modeltest.Span{Name: "run", Kind: kind, Session: session})
	return s
}

// request begins a traced request of the session, and turn a turn of a coding agent.
func (s *script) request() *script { return s.begin(record.KindWorkflow, "session") }
func (s *script) turn() *script    { return s.begin(record.KindTurn, "session") }

func (s *script) wait(d time.Duration) *script {
	s.now += d
	return s
}

func (s *script) call(c call) *script {
	if c.startsWithTheLastCall {
		s.now -= time.Second
	}
	span := modeltest.Span{Kind: record.KindChat, Name: c.name, Model: cmp.Or(c.model, gpt), Agent: c.agent, Cost: c.cost}
	for key, messages := range map[string][]message{"gen_ai.input.messages": c.prompt, "gen_ai.output.messages": c.reply} {
		if len(messages) > 0 {
			span.Attributes = append(span.Attributes, key, toJSON(messages))
		}
	}
	var definitions []message
	for _, name := range c.tools {
		definitions = append(definitions, message{"type": "function", "name": name, "description": words(name, 500)})
	}
	if definitions != nil {
		span.Attributes = append(span.Attributes, "gen_ai.tool.definitions", toJSON(definitions))
	}
	r := s.store.Record(s.next(span))
	r.Usage = record.Usage{
		Input: c.in, Output: c.out, Reasoning: c.reasoning, CacheRead: uint32(max(c.cached, 0)), CacheWrite: c.written, CacheWriteHour: c.hour,
	}
	if c.cached == 0 {
		r.Flags |= record.NoCacheRead
	}
	r.Measures[field.CacheMissReason] = record.Amount(s.store.Symbols().Intern(c.missReason))
	s.store.Upsert(r)
	return s
}

// counts adds a call that says nothing of a cache.
func (s *script) counts(in, out uint32) *script {
	return s.call(call{in: in, out: out, cached: unknownCount})
}

// tool runs a tool. Its content, if any, is its arguments and its result.
func (s *script) tool(name string, content ...string) *script {
	span := modeltest.Span{Kind: record.KindTool, Tool: name}
	if content != nil {
		span.Attributes = []string{"gen_ai.tool.call.arguments", content[0], "gen_ai.tool.call.result", content[1]}
	}
	s.add(span)
	return s
}

// inside adds spans below a new one.
func (s *script) inside(span modeltest.Span, add func()) *script {
	outer := s.parent
	s.parent = s.add(span)
	add()
	s.parent = outer
	return s
}

func (s *script) compaction() *script {
	s.add(modeltest.Span{Kind: record.KindEvent, Name: "compaction"})
	return s
}

func (s *script) traces() []model.Trace { return s.store.Snapshot().ByTime() }

func (s *script) bill(t *testing.T) *contexts.Bill { return read(t, s.traces()) }

func read(t *testing.T, traces []model.Trace) *contexts.Bill {
	t.Helper()
	bill, err := contexts.Read(t.Context(), traces)
	if err != nil {
		t.Fatal(err)
	}
	checkSums(t, bill, traces)
	if additions, _ := contexts.ReadAdditions(t.Context(), traces); !maps.EqualFunc(additions, bill.Additions(), isSameAddition) {
		t.Errorf("alone, the additions are %v, and in the bill %v", additions, bill.Additions())
	}
	return bill
}

// checkSums checks what must hold of every bill.
func checkSums(t *testing.T, bill *contexts.Bill, traces []model.Trace) {
	t.Helper()
	var input int64
	for _, trace := range traces {
		input += trace.Totals().Input
	}
	if bill.Input != input {
		t.Errorf("the bill has %d tokens of %d", bill.Input, input)
	}
	for _, c := range bill.Contexts {
		var tokens int64
		var cost, listed float64
		for _, s := range c.Sources {
			tokens += s.Input
			cost += s.Cost
			if s.Tokens <= 0 || s.Calls < 1 || s.Calls > c.Calls {
				t.Errorf("a source of %d tokens is in %d of %d calls", s.Tokens, s.Calls, c.Calls)
			}
		}
		isListed := true
		for i, size := range c.Sizes(c.Sources...) {
			span := c.Series[i].Span
			if size != int64(span.Usage().Input) {
				t.Errorf("call %d holds %d tokens of %d", i+1, size, span.Usage().Input)
			}
			isListed = isListed && span.PriceSource() != model.PriceReported
			for _, term := range span.Working().Terms {
				if !term.Output {
					listed += float64(term.Tokens) * term.PerMillion / 1e6
				}
			}
		}
		if tokens != c.Input || !isClose(cost, c.Cost) || isListed && !isClose(listed, c.Cost) {
			t.Errorf("sources have %d tokens and $%v of %d and $%v, and the rates give $%v", tokens, cost, c.Input, c.Cost, listed)
		}
	}
}

func isSameAddition(a, b contexts.Addition) bool {
	return a.Tokens == b.Tokens && isClose(a.Cost, b.Cost)
}

func isClose(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// outline has a line for each context, in order of time. It lists the sources other than replies,
// largest first, as "name tokens×calls", and then the cuts and losses.
func outline(bill *contexts.Bill) string {
	var lines []string
	for _, c := range slices.SortedStableFunc(slices.Values(bill.Contexts), func(x, y *contexts.Context) int {
		return cmp.Or(cmp.Compare(x.Series[0].Span.Time(), y.Series[0].Span.Time()), x.Series[0].Span.Position()-y.Series[0].Span.Position())
	}) {
		var parts []string
		for _, s := range c.Sources {
			if s.Kind == contexts.Assistant && s.Name == "" {
				continue
			}
			estimate := map[bool]string{true: "~"}[s.Estimated]
			parts = append(parts, fmt.Sprintf("%s %s%d×%d", cmp.Or(s.Name, string(s.Kind)), estimate, s.Tokens, s.Calls))
		}
		for _, call := range c.Series {
			if call.Cut != contexts.NoCut {
				parts = append(parts, fmt.Sprint([]string{"", "trim", "compaction"}[call.Cut], " at ", call.Number))
			}
			if loss := call.Loss; loss != nil {
				place := strings.TrimSuffix(fmt.Sprintf(" %s %d", loss.Place.Part, loss.Place.Line), " 0")
				parts = append(parts, strings.TrimSpace(fmt.Sprintf("lost %d at %d: %s%s", loss.Tokens, loss.Call, loss.Cause, place)))
			}
		}
		lines = append(lines, strings.Join(parts, ", "))
	}
	return strings.Join(lines, "\n")
}

// outlines maps the name of each case to its script and the outline that it must give.
type outlines map[string]struct {
	script *script
	want   string
}

func (cases outlines) check(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if got := outline(c.script.bill(t)); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

// message is in the form of OpenAI's chat completions.
type message map[string]any

func toJSON(messages []message) string {
	text, _ := json.Marshal(messages)
	return string(text)
}

// words makes a text of about so many tokens, at four characters each.
func words(word string, tokens int) string {
	return strings.Repeat(word+" ", 4*tokens)[:4*tokens-1] + "."
}

func says(role, text string) message { return message{"role": role, "content": text} }

// asks is a reply that calls tools. Each has its name as its id.
func asks(tools ...string) message {
	var calls []message
	for _, name := range tools {
		calls = append(calls, message{"id": name, "type": "function", "function": message{"name": name, "arguments": "{}"}})
	}
	return message{"role": "assistant", "tool_calls": calls}
}

func gives(tool string, tokens int) message {
	return message{"role": "tool", "tool_call_id": tool, "content": words(tool, tokens)}
}

func list(messages ...message) []message { return messages }
