package contexts

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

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
	r := newReading(traces)
	err := r.run(ctx, func(batch []*Context) { found = append(found, batch...) })
	for _, c := range found {
		c.adviseOnTools(r.isCalled)
	}
	return newBill(found), err
}

// reading is one pass over some traces and their sessions.
type reading struct {
	traces []model.Trace
	// onlyResults leaves out the work that does not bear on the sizes and costs of results.
	onlyResults bool

	// logsPrompts says, for each program whose logs seldom have prompts, whether the first of its calls did.
	logsPrompts map[record.Symbol]bool
	isCalled    map[string]bool // the tools that the conversations which were read call
}

func newReading(traces []model.Trace) *reading {
	return &reading{traces: traces, logsPrompts: map[record.Symbol]bool{}, isCalled: map[string]bool{}}
}

// run yields the contexts of a few sessions at a time, so that only their messages are held.
func (r *reading) run(ctx context.Context, yield func([]*Context)) (firstErr error) {
	const spansAtOnce = 1 << 16
	wanted := keysOf(r.traces)
	for rest := conversation.Sessions(r.traces); len(rest) > 0 && ctx.Err() == nil; {
		count := 0
		for spans := 0; count < len(rest) && spans < spansAtOnce; count++ {
			for _, trace := range rest[count] {
				spans += trace.Len()
			}
		}
		groups := rest[:count]
		rest = rest[count:]
		if r.onlyResults {
			groups = slices.DeleteFunc(groups, func(traces []model.Trace) bool { return !slices.ContainsFunc(traces, hasResult) })
		}
		sessions := listSessions(groups, wanted)
		promptsErr := r.readPrompts(ctx, sessions)
		inParallel(len(sessions), func(i int) { sessions[i].link() })
		if r.onlyResults {
			for _, s := range sessions {
				s.chains = slices.DeleteFunc(s.chains, func(chain []*step) bool { return len(chain) == 1 && chain[0].said == nil })
			}
		}
		firstErr = cmp.Or(firstErr, promptsErr, measureResults(ctx, sessions, !r.onlyResults))
		yield(replayAll(sessions))
	}
	return cmp.Or(ctx.Err(), firstErr)
}

func hasResult(trace model.Trace) bool {
	for span := range trace.Spans() {
		if !span.IsCall() && (span.IsTool() || span.IsRetrieval()) {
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
	inParallel(len(groups), func(i int) { sessions[i] = newSession(groups[i], wanted) })
	return slices.DeleteFunc(sessions, func(s *session) bool { return len(s.steps) == 0 })
}

func replayAll(sessions []*session) []*Context {
	found := make([][]*Context, len(sessions))
	inParallel(len(sessions), func(i int) { found[i] = sessions[i].contexts() })
	return slices.Concat(found...)
}

// contexts returns those that have a call that was asked for.
func (s *session) contexts() (found []*Context) {
	for _, chain := range s.chains {
		if c := replay(chain, s.said); c.Calls > 0 {
			found = append(found, c)
		}
	}
	return found
}

func inParallel(count int, work func(i int)) {
	var taken atomic.Int64
	parallel.Run(max(min(parallel.Cores(), count), 1), func(int) {
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			work(i)
		}
	})
}

func newBill(found []*Context) *Bill {
	b := &Bill{Contexts: found}
	for _, c := range found {
		b.add(c.Spend)
	}
	slices.SortStableFunc(found, func(x, y *Context) int {
		return cmp.Compare(b.Share(y.Input, y.Cost), b.Share(x.Input, x.Cost))
	})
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
