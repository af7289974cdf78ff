package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/tracewalk/tracewalk/model"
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

// IsRepeat reports whether span is one of the calls of a Loop.
func (a *Analysis) IsRepeat(span model.Span) bool { return a.marks[span.Position()]&markRepeat != 0 }

// NeedsDetails reports whether WithDetails could find anything more.
func (a *Analysis) NeedsDetails() bool { return len(a.suspects) > 0 }

// WithDetails returns the analysis with its loops, for which it reads the inputs of
// tools that are called often. With an error, the result has what could be read.
func (a *Analysis) WithDetails(ctx context.Context) (*Analysis, error) {
	all := []*Analysis{a}
	err := AddDetails(ctx, all)
	return all[0], err
}

// AddDetails is WithDetails for many traces of one snapshot, in one pass over the
// input. It replaces each analysis that needs details with one that has them.
func AddDetails(ctx context.Context, all []*Analysis) error {
	most := 0
	for _, a := range all {
		most += len(a.suspects)
	}
	type pending struct {
		*toolCall
		in *Analysis
	}
	calls := make([]pending, 0, most)
	for i, a := range all {
		if !a.NeedsDetails() {
			continue
		}
		fuller := *a
		fuller.suspects, all[i] = slices.Clone(a.suspects), &fuller
		for j := range fuller.suspects {
			if call := &fuller.suspects[j]; call.input == unread {
				call.input = 0
				calls = append(calls, pending{call, &fuller})
			}
		}
	}
	if most == 0 {
		return nil
	}
	span := func(i int) model.Span { return calls[i].in.span(calls[i].position) }
	err := span(0).Trace().Snapshot().ScanDetails(ctx, len(calls), span, func(i int, detail model.Detail) {
		calls[i].input, calls[i].result = digest(detail)
	})
	for _, a := range all {
		if loops := a.loops(a.suspects); len(loops) > 0 {
			a.record(loops)
		}
		if a.NeedsDetails() {
			a.suspects = nil
		}
	}
	return err
}

func (a *Analysis) record(loops [][]int32) {
	a.findings, a.marks = slices.Clone(a.findings), slices.Clone(a.marks)
	for _, calls := range loops {
		a.findings = append(a.findings, Finding{Kind: Loop, Span: a.span(calls[0]), Repeats: int32(len(calls))})
		for _, position := range calls {
			a.marks[position] |= markRepeat
		}
	}
	a.index()
}

// callKey is what the calls of one loop have in common.
type callKey struct {
	agent, tool, title model.Symbol
	input              uint32
}

func (a *Analysis) keyOf(call toolCall) callKey {
	span := a.span(call.position)
	return callKey{span.Scope().Agent, toolOf(span), span.Labels().Title, call.input}
}

// loopSuspects returns the tool calls, if they would hold a loop were every input
// the same. That spares most traces any reading.
func (a *Analysis) loopSuspects(steps []int32) []toolCall {
	if len(steps) < loopRepeats || !a.trace.Snapshot().MayHoldInputs() {
		return nil
	}
	calls := make([]toolCall, 0, len(steps))
	alike := map[callKey]int{}
	for _, position := range steps {
		// A step right under a tool is that tool's own doing, not the agent's.
		if parent, ok := a.span(position).Parent(); !ok || !isTool(parent) {
			calls = append(calls, toolCall{position: position})
			alike[a.keyOf(calls[len(calls)-1])]++
		}
	}
	for i, call := range calls {
		if alike[a.keyOf(call)] >= loopRepeats {
			calls[i].input = unread
		}
	}
	if len(a.loops(calls)) == 0 {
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

// loops returns the positions of the calls of each loop.
func (a *Analysis) loops(calls []toolCall) (loops [][]int32) {
	if len(calls) == 0 {
		return nil
	}
	novelties := map[model.Symbol]int{}
	streaks := map[callKey]*streak{}
	for _, call := range calls {
		key, span := a.keyOf(call), a.span(call.position)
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
		} else if !follows(a.span(s.calls[len(s.calls)-1]), span) {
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
func digest(detail model.Detail) (input, result uint32) {
	var sums [model.Outward + 1]uint32
	empty := false
	add := func(attributes []model.Attribute) {
		for _, attribute := range attributes {
			switch direction, value := attribute.Direction(), strings.TrimSpace(attribute.Value); {
			case direction == model.Inward && (value == "{}" || value == "[]"):
				empty = true
			case direction != model.Neither && !isWithheld(value):
				sums[direction] += uint32(xxhash.Sum64String(value) * (xxhash.Sum64String(attribute.Key) | 1))
			}
		}
	}
	add(detail.Attributes)
	for _, event := range detail.Events {
		add(event.Attributes)
	}
	if sums[model.Inward] == 0 && empty {
		return noArguments, sums[model.Outward]
	}
	return sums[model.Inward], sums[model.Outward]
}

// isWithheld reports whether a value only stands in for one that was not recorded.
func isWithheld(value string) bool {
	const longest = 20
	return len(value) <= longest && slices.Contains(
		[]string{"", "null", "none", "redacted", "hidden", "masked", "omitted"},
		strings.ToLower(strings.Trim(value, `"_*<>[] `)))
}
