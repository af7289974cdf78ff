package analysis

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// An agent is in a loop when it calls a tool with the same input again and again,
// and tries nothing new in between. So rerunning tests after each edit is no loop.
// While the result keeps changing it may be polling, which gets more patience.
const (
	loopRepeats         = 3
	loopRepeatsChanging = 6
)

// toolCall is a tool step with digests of what went in and came out.
type toolCall struct {
	position      int32
	input, result uint64 // 0 is not recorded
}

// loop is the positions of the calls of one Loop.
type loop []int32

// IsRepeat reports whether span is one of the calls of a Loop.
func (a *Analysis) IsRepeat(span model.Span) bool {
	_, found := slices.BinarySearch(a.loopCalls, positionOf(span))
	return found
}

// NeedsDetails reports whether WithDetails could find anything more.
func (a *Analysis) NeedsDetails() bool { return !a.loopsSearched && a.trace.Snapshot().MayHoldInputs() }

// WithDetails returns the analysis with its loops. Its error is that of NewSet.
func (a *Analysis) WithDetails(ctx context.Context) (*Analysis, error) {
	if !a.NeedsDetails() {
		return a, nil
	}
	set, err := NewSet(ctx, []model.Trace{a.trace})
	copied := *a
	return copied.withLoops(set.loops[0]), err
}

// withLoops adds loops to an analysis that is not yet shared, and returns it.
func (a *Analysis) withLoops(loops []loop) *Analysis {
	a.loopsSearched = true
	if len(loops) > 0 {
		a.findings = slices.Concat(a.findings, a.loopFindings(loops))
		a.loopCalls = slices.Concat(loops...)
		slices.Sort(a.loopCalls)
		a.index()
	}
	return a
}

func (c *clock) loopFindings(loops []loop) (found []Finding) {
	for _, calls := range loops {
		found = append(found, Finding{Kind: Loop, Span: c.span(calls[0]), Repeats: int32(len(calls))})
	}
	return found
}

// callKey is what the calls of one loop have in common.
type callKey struct {
	agent, tool, title record.Symbol
	input              uint64
}

func keyOf(trace model.Trace, call toolCall) callKey {
	span := trace.Span(int(call.position))
	return callKey{span.Scope().Agent, toolOf(span), span.Labels().Title, call.input}
}

// loopSuspects returns the tool calls, if they would hold a loop were every input
// the same. That spares most traces any reading.
func loopSuspects(trace model.Trace) []toolCall {
	c := newClock(trace)
	_, steps := c.callsAndSteps()
	if len(steps) < loopRepeats {
		return nil
	}
	calls := make([]toolCall, 0, len(steps))
	alike := map[callKey]int{}
	for _, position := range steps {
		// A step right under a tool is that tool's own doing, not the agent's.
		if parent, ok := c.span(position).Parent(); !ok || !parent.IsTool() {
			calls = append(calls, toolCall{position: position})
			alike[keyOf(trace, calls[len(calls)-1])]++
		}
	}
	for i, call := range calls {
		if alike[keyOf(trace, call)] >= loopRepeats {
			calls[i].input = unread
		}
	}
	if len(loopsAmong(trace, calls)) == 0 {
		return nil
	}
	return calls
}

// streak is the calls of one tool with one input since its agent last tried something new.
type streak struct {
	tried      int // how many different calls the agent had tried when it began
	calls      []int32
	result     uint64
	unchanged  int // calls in a row with that result
	loopNumber int // its number among the loops, from 1, once it is one
}

// add extends the streak. A failed call's result does not count as a change.
func (s *streak) add(call toolCall, hasFailed bool) {
	if call.result != s.result && !hasFailed {
		s.result = call.result
		s.unchanged = 0
	}
	s.calls = append(s.calls, call.position)
	s.unchanged++
}

func (s *streak) isLoop(input uint64) bool {
	return s.unchanged >= loopRepeats || len(s.calls) >= loopRepeatsChanging && input != conversation.EmptyDigest
}

// loopsAmong finds the loops in the tool calls of a trace, which are in time order.
func loopsAmong(trace model.Trace, calls []toolCall) (loops []loop) {
	if len(calls) == 0 {
		return nil
	}
	timesMade := map[callKey]int{}
	for _, call := range calls {
		timesMade[keyOf(trace, call)]++
	}
	triedByAgent := map[record.Symbol]int{}
	streaks := map[callKey]*streak{}
	for _, call := range calls {
		key := keyOf(trace, call)
		span := trace.Span(int(call.position))
		s := streaks[key]
		if s == nil {
			triedByAgent[key.agent]++
			// A call is always something new if it has no input to compare, or is made too
			// seldom for its input to be read. So it makes no difference which inputs were read.
			if call.input == 0 || timesMade[key] < loopRepeats {
				continue
			}
			s = &streak{}
			streaks[key] = s
		}
		if s.tried != triedByAgent[key.agent] {
			*s = streak{tried: triedByAgent[key.agent]}
		} else if previous := trace.Span(int(s.calls[len(s.calls)-1])); !follows(previous, span) {
			continue // calls that run side by side are not retries of one another
		}
		s.add(call, span.Failed())
		if s.loopNumber == 0 && s.isLoop(call.input) {
			loops = append(loops, nil)
			s.loopNumber = len(loops)
		}
		if s.loopNumber > 0 {
			loops[s.loopNumber-1] = s.calls
		}
	}
	return loops
}
