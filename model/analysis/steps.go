package analysis

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// StepKind is KindChat for a call to any model, KindTool for a tool, KindRetrieval for a
// retrieval, and KindNone for a span that is no step.
func StepKind(span model.Span) record.Kind {
	switch {
	case span.IsCall(), span.Kind().IsCall() && !span.IsWrapper():
		return record.KindChat
	case span.IsTool():
		return record.KindTool
	case span.IsRetrieval():
		return record.KindRetrieval
	}
	return record.KindNone
}

// IsStep reports whether a span does work of its own, unlike one that only holds others.
func IsStep(span model.Span) bool { return StepKind(span) != record.KindNone }

// Steps is a trace without the spans that only pass work on, such as a framework's
// sequences, templates and routers. It keeps:
//
//   - calls, tools and retrievals, and turns, guardrails and hand-offs;
//   - the span at which an agent takes over, unless it is the only agent and does so again and again;
//   - every span with a problem, and the one that a running trace waits for;
//   - a span that takes much of the trace's time by itself;
//   - roots, and the spans that tell some steps from others (see groupsSteps).
//
// In a trace with no step, nothing passes work on, and all is kept.
type Steps struct {
	kept   bitset.Set
	length int
	hidden int
}

// Has reports whether the span at a position is kept.
func (s *Steps) Has(position int) bool { return s.kept.Has(position) }

// Hidden is the number of spans that only pass work on.
func (s *Steps) Hidden() int { return s.hidden }

// MostlyHidden reports whether the trace is mostly spans that pass work on, and has enough
// of them that it is better shown without.
func (s *Steps) MostlyHidden() bool { return s.hidden >= fewestToHide && s.hidden > s.length/2 }

const fewestToHide = 10

// Nearest returns the first kept position from one on, or else the last before it.
func (s *Steps) Nearest(position int) int {
	if next := s.kept.Next(position, s.length); next < s.length {
		return next
	}
	return s.kept.Previous(0, position)
}

// Steps works out which spans only pass work on. It takes a pass over the trace.
func (a *Analysis) Steps() *Steps {
	length := a.trace.Len()
	s := &Steps{kept: bitset.New(length), length: length}
	held := make([]int32, length) // how many steps each span is or holds, not counting those inside a step
	hasSteps := false
	for position := range slices.Backward(held) {
		span := a.trace.Span(position)
		if IsStep(span) {
			hasSteps = true
			held[position] = 1
			s.kept.Add(position)
		}
		if parent, ok := span.Parent(); ok {
			held[parent.Position()] += held[position]
		}
	}
	showsAgents := !oneAgentRecurs(a.trace)
	stageNames := countStageNames(a.trace, held)
	for span := range a.trace.Spans() {
		position := span.Position()
		if s.Has(position) {
			continue
		}
		namesAgent := showsAgents && beginsAgent(span)
		isNeeded := namesAgent || a.standsOut(span) || groupsSteps(span, held, stageNames)
		if isNeeded || !hasSteps {
			s.kept.Add(position)
		} else {
			s.hidden++
		}
	}
	return s
}

// beginsAgent reports whether a span is an agent's own, and not a second layer of the same agent.
func beginsAgent(span model.Span) bool {
	if span.Kind() != record.KindAgent {
		return false
	}
	parent, hasParent := span.Parent()
	return !hasParent || parent.Kind() != record.KindAgent || parent.Labels().Name != span.Labels().Name
}

// oneAgentRecurs reports whether a trace has several spans that begin an agent, all of one name.
func oneAgentRecurs(trace model.Trace) bool {
	var name record.Symbol
	count := 0
	for span := range trace.Spans() {
		if !beginsAgent(span) {
			continue
		}
		if count > 0 && span.Labels().Name != name {
			return false
		}
		name = span.Labels().Name
		count++
	}
	return count > 1
}

// standsOut reports whether a span that is no step matters for its own sake.
func (a *Analysis) standsOut(span model.Span) bool {
	const notableShareOfTime = 0.1
	switch span.Kind() {
	case record.KindTurn, record.KindGuardrail, record.KindHandoff:
		return true
	}
	_, isProblem := a.ProblemIndex(span)
	if isProblem || span.Failed() || span.HasDoubt() {
		return true
	}
	if span.Running() && !span.HasChildren() {
		return true
	}
	share := a.TimeShare(span)
	if share < notableShareOfTime {
		return false
	}
	ownPart := float64(a.SelfTime(span)) / float64(span.Duration())
	return share*ownPart >= notableShareOfTime
}

// groupsSteps reports whether a span tells some steps from others: it holds several of its
// parent's steps but not all, or it is a stage of the root with a name of its own, such as
// "writer". A stage that runs again and again, such as "tools", adds nothing to its one step.
func groupsSteps(span model.Span, held []int32, stageNames map[record.Symbol]int) bool {
	parent, hasParent := span.Parent()
	if !hasParent {
		return true
	}
	own := held[span.Position()]
	if own == 0 || own >= held[parent.Position()] {
		return false
	}
	return own > 1 || span.Depth() == 1 && stageNames[span.Labels().Name] == 1
}

// countStageNames counts the names of the roots' children that hold a step.
func countStageNames(trace model.Trace, held []int32) map[record.Symbol]int {
	counts := map[record.Symbol]int{}
	for root := range trace.Roots() {
		for stage := range root.Children() {
			if held[stage.Position()] > 0 && stage.HasChildren() {
				counts[stage.Labels().Name]++
			}
		}
	}
	return counts
}

// KeptBefore is StepBefore among the spans that steps keeps. Of a span that is not kept, the
// last kept one below it stands for it.
func (a *Analysis) KeptBefore(span model.Span, steps *Steps) (model.Span, bool) {
	for {
		before, ok := a.StepBefore(span)
		if !ok || steps.Has(before.Position()) {
			return before, ok
		}
		last := steps.kept.Previous(before.Position(), before.SubtreeEnd())
		if last > before.Position() {
			return outermostKept(a.trace.Span(last), before, steps), true
		}
		span = before
	}
}

// outermostKept returns the highest kept span on the way from span up to top.
func outermostKept(span, top model.Span, steps *Steps) model.Span {
	for ancestor := span; ancestor != top; ancestor, _ = ancestor.Parent() {
		if steps.Has(ancestor.Position()) {
			span = ancestor
		}
	}
	return span
}
