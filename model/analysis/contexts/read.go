package contexts

import (
	"cmp"
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// Read explains the calls of some traces of one snapshot. The other turns of their sessions tell
// what those calls were carrying, but are not charged. It does I/O. With an error, the bill still
// adds up, but may place less.
func Read(ctx context.Context, traces []model.Trace) (*Bill, error) {
	var found []*Context
	r := newReading(traces, wholeBill)
	err := r.run(ctx, func(batch []*Context) { found = append(found, batch...) })
	for _, c := range found {
		c.adviseOnTools(r.isCalled)
	}
	return newBill(found), err
}

// goal is what a reading is for. One for less than the whole bill leaves out work that does not bear on it.
type goal uint8

const (
	wholeBill   goal = iota
	onlyResults      // their sizes and costs
	onlyLosses
)

// reading is one pass over some traces and their sessions.
type reading struct {
	traces []model.Trace
	goal   goal

	// logsPrompts says, for each program whose logs seldom have prompts, whether the first of its calls did.
	logsPrompts map[record.Symbol]bool
	isCalled    map[string]bool // the tools that the conversations which were read call
	// lacksResults says that none of the results that were last tried was recorded.
	lacksResults bool
}

func newReading(traces []model.Trace, g goal) *reading {
	return &reading{traces: traces, goal: g, logsPrompts: map[record.Symbol]bool{}, isCalled: map[string]bool{}}
}

// run yields the contexts of a few sessions at a time, so that only their messages are held.
func (r *reading) run(ctx context.Context, yield func([]*Context)) (firstErr error) {
	wanted := keysOf(r.traces)
	for groups := range conversation.Batches(ctx, conversation.Sessions(r.traces)) {
		if r.goal == onlyResults {
			groups = slices.DeleteFunc(groups, func(traces []model.Trace) bool { return !slices.ContainsFunc(traces, hasResult) })
		}
		sessions := listSessions(groups, wanted)
		promptsErr := r.readPrompts(ctx, sessions)
		parallel.Each(len(sessions), func(i int) {
			s := sessions[i]
			s.link()
			if r.goal == onlyResults {
				s.chains = slices.DeleteFunc(s.chains, sendsNoResult)
			}
		})
		firstErr = cmp.Or(firstErr, promptsErr, r.measureResults(ctx, sessions))
		yield(r.replayAll(sessions))
	}
	return cmp.Or(ctx.Err(), firstErr)
}

// sendsNoResult reports whether it is plain, without replaying a chain, that no call was sent a result.
func sendsNoResult(chain []*step) bool {
	hasPrompt := slices.ContainsFunc(chain, func(s *step) bool { return s.said != nil })
	return !hasPrompt && !slices.ContainsFunc(chain[:len(chain)-1], func(s *step) bool { return len(s.results) > 0 })
}

func hasResult(trace model.Trace) bool {
	return hasSpan(trace, func(span model.Span) bool { return !span.IsCall() && (span.IsTool() || span.IsRetrieval()) })
}

func hasSpan(trace model.Trace, test func(model.Span) bool) bool {
	for span := range trace.Spans() {
		if test(span) {
			return true
		}
	}
	return false
}

func keysOf(traces []model.Trace) map[model.TraceKey]bool {
	keys := make(map[model.TraceKey]bool, len(traces))
	for _, trace := range traces {
		keys[trace.Key()] = true
	}
	return keys
}

func listSessions(groups [][]model.Trace, wanted map[model.TraceKey]bool) []*session {
	sessions := make([]*session, len(groups))
	parallel.Each(len(groups), func(i int) { sessions[i] = newSession(groups[i], wanted) })
	return slices.DeleteFunc(sessions, func(s *session) bool { return len(s.steps) == 0 })
}

// replayAll returns the contexts that have a call that was asked for.
func (r *reading) replayAll(sessions []*session) []*Context {
	chains := chainsOf(sessions)
	found := make([]*Context, len(chains))
	parallel.Each(len(chains), func(i int) { found[i] = replay(chains[i].steps, chains[i].said, r.goal) })
	return slices.DeleteFunc(found, func(c *Context) bool { return c.Calls == 0 })
}

// sessionChain is a chain, with the conversation of its session.
type sessionChain struct {
	steps []*step
	said  *conversation.Conversation
}

// chainsOf lists the chains of some sessions, so that even one session's can be shared among the cores.
func chainsOf(sessions []*session) (chains []sessionChain) {
	for _, s := range sessions {
		for _, steps := range s.chains {
			chains = append(chains, sessionChain{steps, s.said})
		}
	}
	return chains
}

func newBill(found []*Context) *Bill {
	b := &Bill{Contexts: found}
	for _, c := range found {
		b.add(c.Spend)
	}
	rank(found, b.Spend)
	b.Advice = joinAdvice(b)
	return b
}

// readPrompts reads the conversation of each session whose calls may record their prompts.
func (r *reading) readPrompts(ctx context.Context, sessions []*session) (firstErr error) {
	if len(sessions) == 0 || !sessions[0].traces[0].Snapshot().MayHoldInputs() {
		return nil
	}
	var spoken []*session
	var groups [][]model.Trace
	for _, s := range sessions {
		if r.isWorthReading(s) {
			spoken = append(spoken, s)
			groups = append(groups, s.traces)
		}
	}
	for said, err := range conversation.Each(ctx, groups) {
		firstErr = cmp.Or(firstErr, err)
		noteCalledTools(said, r.isCalled)
		spoken[0].attach(said)
		spoken = spoken[1:]
	}
	return firstErr
}

// isWorthReading is false for a coding agent's log or a token CSV that has no prompts. They are
// long, and their messages would tell nothing that their spans do not.
func (r *reading) isWorthReading(s *session) bool {
	first := s.steps[0]
	if !first.lane.isLog && !first.span.Labels().Flags.Has(record.LedgerRow) {
		return true
	}
	program := first.span.Trace().Root().Labels().Service
	if _, isKnown := r.logsPrompts[program]; !isKnown {
		detail, err := first.span.Detail()
		r.logsPrompts[program] = err != nil || len(conversation.ParseSpan(first.span, detail).Input) > 0
	}
	return r.logsPrompts[program]
}
