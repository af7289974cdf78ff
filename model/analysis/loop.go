package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/tracewalk/tracewalk/model"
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
	input, result uint32 // 0 is not recorded
}

// loop is the positions of the calls of one Loop.
type loop []int32

// IsRepeat reports whether span is one of the calls of a Loop.
func (a *Analysis) IsRepeat(span model.Span) bool {
	_, found := slices.BinarySearch(a.repeats, positionOf(span))
	return found
}

// NeedsDetails reports whether WithDetails could find anything more.
func (a *Analysis) NeedsDetails() bool { return !a.searched && a.trace.Snapshot().MayHoldInputs() }

// WithDetails returns the analysis with its loops. Its error is that of NewSet.
func (a *Analysis) WithDetails(ctx context.Context) (*Analysis, error) {
	if !a.NeedsDetails() {
		return a, nil
	}
	set, err := NewSet(ctx, []model.Trace{a.trace})
	return new(*a).withLoops(set.loops[0]), err
}

// withLoops adds loops to an analysis that is not yet shared, and returns it.
func (a *Analysis) withLoops(loops []loop) *Analysis {
	if a.searched = true; len(loops) > 0 {
		a.findings, a.repeats = slices.Concat(a.findings, a.looping(loops)), slices.Concat(loops...)
		slices.Sort(a.repeats)
		a.index()
	}
	return a
}

func (c *clock) looping(loops []loop) (found []Finding) {
	for _, calls := range loops {
		found = append(found, Finding{Kind: Loop, Span: c.span(calls[0]), Repeats: int32(len(calls))})
	}
	return found
}

// readInputs fills in the digests of each trace's unread suspects.
func readInputs(ctx context.Context, traces []model.Trace, suspects [][]toolCall) error {
	type place struct{ trace, call int32 }
	most := 0
	for _, calls := range suspects {
		most += len(calls)
	}
	pending := make([]place, 0, most)
	for trace, calls := range suspects {
		for i := range calls {
			if calls[i].input == unread {
				calls[i].input, pending = 0, append(pending, place{int32(trace), int32(i)})
			}
		}
	}
	call := func(i int) *toolCall { return &suspects[pending[i].trace][pending[i].call] }
	span := func(i int) model.Span { return traces[pending[i].trace].Span(int(call(i).position)) }
	return traces[0].Snapshot().ScanDetails(ctx, len(pending), span, func(i int, detail record.Detail) {
		call(i).input, call(i).result = digest(detail)
	})
}

// callKey is what the calls of one loop have in common.
type callKey struct {
	agent, tool, title record.Symbol
	input              uint32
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
		if parent, ok := c.span(position).Parent(); !ok || !isTool(parent) {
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
	novelties int // how many new things the agent had tried when it began
	calls     []int32
	result    uint32
	unchanged int // calls in a row with that result
	loop      int // its number among the loops, from 1, once it is one
}

// loopsAmong finds the loops in the tool calls of a trace, which are in time order.
func loopsAmong(trace model.Trace, calls []toolCall) (loops []loop) {
	if len(calls) == 0 {
		return nil
	}
	novelties := map[record.Symbol]int{}
	streaks := map[callKey]*streak{}
	for _, call := range calls {
		key, span := keyOf(trace, call), trace.Span(int(call.position))
		s := streaks[key]
		if s == nil {
			if novelties[key.agent]++; call.input == 0 {
				continue
			}
			s = &streak{}
			streaks[key] = s
		}
		if s.novelties != novelties[key.agent] {
			*s = streak{novelties: novelties[key.agent]}
		} else if !follows(trace.Span(int(s.calls[len(s.calls)-1])), span) {
			continue // calls side by side do not answer one another
		}
		if call.result != s.result && !failed(span) {
			s.result, s.unchanged = call.result, 0
		}
		s.calls, s.unchanged = append(s.calls, call.position), s.unchanged+1
		if s.loop == 0 && (s.unchanged >= loopRepeats || len(s.calls) >= loopRepeatsChanging && call.input != noArguments) {
			loops = append(loops, nil)
			s.loop = len(loops)
		}
		if s.loop > 0 {
			loops[s.loop-1] = s.calls
		}
	}
	return loops
}

// Inputs that are not digests.
const (
	unread      = 1 // of a call that has enough like it to be worth reading
	noArguments = 2 // of a call such as next_page(), whose result is all that tells
)

// digest hashes a tool's input and result, whatever the order of their parts.
func digest(detail record.Detail) (input, result uint32) {
	var sums [record.Outward + 1]uint32
	empty := false
	add := func(attributes []record.Attribute) {
		for _, attribute := range attributes {
			switch direction, value := attribute.Direction(), strings.TrimSpace(attribute.Value); {
			case direction == record.Inward && (value == "{}" || value == "[]"):
				empty = true
			case direction != record.Neither && !isWithheld(value):
				sums[direction] += uint32(xxhash.Sum64String(value) * (xxhash.Sum64String(attribute.Key) | 1))
			}
		}
	}
	add(detail.Attributes)
	for _, event := range detail.Events {
		add(event.Attributes)
	}
	if sums[record.Inward] == 0 && empty {
		return noArguments, sums[record.Outward]
	}
	return sums[record.Inward], sums[record.Outward]
}

// isWithheld reports whether a value only stands in for one that was not recorded.
func isWithheld(value string) bool {
	const longest = 20
	return len(value) <= longest && slices.Contains(
		[]string{"", "null", "none", "redacted", "hidden", "masked", "omitted"},
		strings.ToLower(strings.Trim(value, `"_*<>[] `)))
}
