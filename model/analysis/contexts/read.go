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
	const spansAtOnce = 1 << 16
	wanted := keysOf(traces)
	var found []*Context
	var firstErr error
	for rest := conversation.Sessions(traces); len(rest) > 0 && ctx.Err() == nil; {
		count := 0
		for spans := 0; count < len(rest) && spans < spansAtOnce; count++ {
			for _, trace := range rest[count] {
				spans += trace.Len()
			}
		}
		sessions := listSessions(rest[:count], wanted)
		firstErr = cmp.Or(firstErr, readResults(ctx, sessions), readPrompts(ctx, sessions))
		found = append(found, replayAll(sessions)...)
		rest = rest[count:]
	}
	return newBill(found), cmp.Or(ctx.Err(), firstErr)
}

// ReadSessions is Read for some traces and all the other turns of their sessions.
func ReadSessions(ctx context.Context, traces []model.Trace) (*Bill, error) {
	return Read(ctx, slices.Concat(conversation.Sessions(traces)...))
}

// FromCounts is Read with no I/O. It lacks what only text can tell.
func FromCounts(traces []model.Trace) *Bill {
	return newBill(replayAll(listSessions(conversation.Sessions(traces), keysOf(traces))))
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
	for _, chain := range link(s.steps) {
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

// readResults measures the results whose text matters.
func readResults(ctx context.Context, sessions []*session) error {
	var results []*result
	for _, s := range sessions {
		results = append(results, s.resultsToMeasure()...)
	}
	if len(results) == 0 {
		return nil
	}
	span := func(i int) model.Span { return results[i].span }
	return span(0).Trace().Snapshot().ScanDetails(ctx, len(results), span, func(i int, detail record.Detail) {
		results[i].ToolIO = conversation.ToolIOOf(detail)
	})
}

// readPrompts reads the conversation of each session whose calls may record their prompts.
func readPrompts(ctx context.Context, sessions []*session) error {
	if len(sessions) == 0 || !sessions[0].traces[0].Snapshot().MayHoldInputs() {
		return nil
	}
	var spoken []*session
	var groups [][]model.Trace
	details := sessions[0].traces[0].Snapshot().NewDetailReader()
	for _, s := range sessions {
		if s.mayRecordPrompts(details) {
			spoken = append(spoken, s)
			groups = append(groups, s.traces)
		}
	}
	var firstErr error
	for said, err := range conversation.Each(ctx, groups) {
		firstErr = cmp.Or(firstErr, err)
		spoken[0].attach(said)
		spoken = spoken[1:]
	}
	return firstErr
}
