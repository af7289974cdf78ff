package contexts

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// session is the traces of one conversation, and their calls.
type session struct {
	traces []model.Trace
	steps  []*step                    // by trace, and then depth first
	said   *conversation.Conversation // nil unless it was read
	chains [][]*step                  // set by link
}

// step is a call that has input, with what ran between it and the next.
type step struct {
	span  model.Span
	usage record.Usage
	model record.Symbol
	lane  *lane
	site  record.Key // stands for the names of the spans that lead to the call
	place *place     // nil if the call isAlone or in a log
	// isWanted says that the call is of a trace that was asked for.
	isWanted bool
	// isAlone says that the call has no history, as an embedding or a row that sums many calls.
	isAlone bool

	results     []result
	askedTools  bool
	isCompacted bool // the log says that a compaction followed

	said     *conversation.Call // nil unless its prompt is recorded
	previous *step              // the call whose messages its prompt goes on from, or nil
	// isSure says that more than a rise in input ties the call to the one before it in its chain.
	isSure bool
}

// result is a tool or a retrieval. Its ToolIO is zero unless it was measured.
type result struct {
	span model.Span
	conversation.ToolIO
	isChosen bool // to be measured
}

// lane is a set of calls that may share a history.
type lane struct {
	// isLog marks a coding agent's log, which has one history whatever its agent is called.
	isLog bool
	// latest is the last call that the walk has found. In a lane with no agent, it is of any agent.
	latest *step
	// open has the indexes of the chains that may go on, while they are linked. The latest is last.
	open []int
}

type laneKey struct {
	within model.Handle // the tool or sub-agent that the calls run in, if any
	agent  record.Symbol
	isLog  bool
}

func (s *step) input() int64 { return int64(s.usage.Input) }

func (s *step) reasoning() int64 { return int64(min(s.usage.Reasoning, s.usage.Output)) }

// reply is the tokens that the call wrote, without its reasoning.
func (s *step) reply() int64 { return int64(s.usage.Output) - s.reasoning() }

func (s *step) sameModel(other *step) bool {
	return s.model == other.model || s.model == 0 || other.model == 0
}

func (s *step) sameTurn(other *step) bool { return s.span.Trace().Same(other.span.Trace()) }

// sessionWalk finds the steps of a session.
type sessionWalk struct {
	*session
	lanes  map[laneKey]*lane
	places map[placeKey]*place
	memory []step // of the steps
}

// enclosure is what a span hands down to those below it.
type enclosure struct {
	within model.Handle
	site   record.Key
}

func newSession(traces []model.Trace, wanted map[model.TraceKey]bool) *session {
	calls := 0
	for _, trace := range traces {
		calls += int(trace.Totals().Calls)
	}
	w := sessionWalk{
		session: &session{traces: traces, steps: make([]*step, 0, calls)},
		lanes:   map[laneKey]*lane{},
		places:  map[placeKey]*place{},
		memory:  make([]step, 0, calls),
	}
	var path []enclosure // by depth
	for _, trace := range traces {
		isLog := isLogged(trace.Root())
		isWanted := wanted[trace.Key()]
		for span := range trace.Spans() {
			var at enclosure
			if span.Depth() > 0 {
				at = path[span.Depth()-1]
			}
			if span.Depth() > 0 && !isLog {
				at.site = withName(at.site, span)
			}
			w.visit(span, at, isLog, isWanted)
			if !span.HasChildren() {
				continue
			}
			if span.IsTool() || isLog && span.Kind() == record.KindAgent {
				at.within = span.Handle()
			}
			path = append(path[:span.Depth()], at)
		}
	}
	return w.session
}

// isLogged reports whether a root is a coding agent's turn, or its sub-agent's whose parent is not in the input.
func isLogged(root model.Span) bool {
	return root.Kind() == record.KindTurn || root.Kind() == record.KindAgent && root.Labels().Flags.Has(record.CoversChildren)
}

// withName adds a span's name to a site. It leaves out what varies from call to call: a number,
// as in "step 3", and the name of the model.
func withName(site record.Key, span model.Span) record.Key {
	if !span.HasChildren() && !span.IsCall() {
		return site
	}
	span = span.Unmasked()
	name, _, _ := strings.Cut(span.Name(), " "+span.Model())
	if name == span.Model() {
		return site
	}
	for _, r := range name {
		if unicode.IsLetter(r) {
			site = site.With(uint64(r))
		}
	}
	return site
}

func (w *sessionWalk) visit(span model.Span, at enclosure, isLog, isWanted bool) {
	isStep := span.Usage().Input > 0
	isCompaction := span.Kind() == record.KindEvent && span.Unmasked().Name() == compactionName
	if !isStep && !isCompaction && !span.IsTool() && !isOutermostRetrieval(span) {
		return
	}
	anyAgent := w.laneOf(laneKey{within: at.within, isLog: isLog})
	own := anyAgent
	if !isLog || isSideCall(span) {
		own = w.laneOf(laneKey{within: at.within, agent: span.Scope().Agent})
	}
	asker := cmp.Or(own.latest, anyAgent.latest)
	switch {
	case isStep:
		s := w.addStep(span, own, at.site)
		s.isWanted = isWanted
		if !s.isAlone {
			own.latest = s
			anyAgent.latest = s
		}
	case asker == nil:
	case isCompaction:
		asker.isCompacted = true
	default:
		asker.results = append(asker.results, result{span: span})
		asker.askedTools = asker.askedTools || span.IsTool() && asker.span.Trace().Same(span.Trace())
	}
}

func (w *sessionWalk) laneOf(key laneKey) *lane {
	found := w.lanes[key]
	if found == nil {
		found = &lane{isLog: key.isLog}
		w.lanes[key] = found
	}
	return found
}

func (w *sessionWalk) placeOf(key placeKey) *place {
	found := w.places[key]
	if found == nil {
		found = new(place)
		w.places[key] = found
	}
	return found
}

func (w *sessionWalk) addStep(call model.Span, in *lane, site record.Key) *step {
	labels := call.Labels()
	isSum := labels.Flags.Has(record.Summed) || call.Measures()[field.Requests].Count() > 1
	w.memory = append(w.memory, step{
		span:        call,
		usage:       call.Usage(),
		model:       labels.Model,
		lane:        in,
		site:        site,
		isAlone:     isSum || call.Kind() == record.KindEmbedding,
		askedTools:  call.Finish() == record.FinishToolCall,
		isCompacted: call.Unmasked().Agent() == compactionName,
	})
	s := &w.memory[len(w.memory)-1]
	w.steps = append(w.steps, s)
	if !s.isAlone && !in.isLog {
		s.place = w.placeOf(placeKey{in, site})
		s.place.add(s)
	}
	return s
}

// isSideCall reports whether a call in a coding agent's turn is another agent's. Telemetry lists a
// sub-agent's calls beside its parent's.
func isSideCall(span model.Span) bool {
	parent, hasParent := span.Parent()
	return span.IsCall() && hasParent && span.Scope().Agent != parent.Scope().Agent && span.Unmasked().Agent() != compactionName
}

// compactionName is that of the event, or of the agent, by which coding agents log a compaction.
const compactionName = "compaction"

// isOutermostRetrieval is false for the store below a retriever, which reports the same documents.
func isOutermostRetrieval(span model.Span) bool {
	parent, hasParent := span.Parent()
	return span.IsRetrieval() && (!hasParent || !parent.IsRetrieval())
}

// attach gives each step the prompt that it was sent.
func (s *session) attach(said *conversation.Conversation) {
	s.said = said
	steps := make(map[model.Handle]*step, len(s.steps))
	for _, call := range s.steps {
		steps[call.span.Handle()] = call
	}
	for i := range said.Calls {
		call := &said.Calls[i]
		own := steps[call.Span.Handle()]
		if own == nil || len(call.Prompt) == 0 {
			continue
		}
		own.said = call
		// A call that failed has no input, and so no step.
		for at := call.Previous; at != conversation.None && own.previous == nil; at = said.Calls[at].Previous {
			own.previous = steps[said.Calls[at].Span.Handle()]
		}
	}
}
