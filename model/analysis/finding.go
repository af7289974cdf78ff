package analysis

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Kind is a way in which a span can be wrong.
type Kind uint8

// The kinds of finding, most important first.
const (
	Error Kind = iota
	Truncated
	Filtered
	Loop
	Tripped
	FailedScore
	MissingUsage
	Cycle

	kindCount
)

func (k Kind) String() string {
	return [...]string{"error", "truncated", "filtered", "loop", "guardrail", "score", "missing_usage", "cycle"}[k]
}

// Finding is one thing that is wrong with a trace.
type Finding struct {
	Kind Kind
	// Span is the deepest failed span of an Error, and the first call of a Loop.
	Span model.Span
	// Recovered marks an Error that a later call of the same tool or model made good.
	Recovered bool
	// Repeats is the number of calls in a Loop.
	Repeats int32
	highest int32 // the position of the highest span that an Error failed
	score   int32 // the Index of a FailedScore
}

// Reached returns the highest span that an Error failed on its way up, if it went up.
func (f Finding) Reached() (model.Span, bool) {
	return f.Span.Trace().Span(int(f.highest)), f.Kind == Error && f.highest != positionOf(f.Span)
}

// Fatal reports whether the finding is an Error that failed the root, or the last of several.
func (f Finding) Fatal() bool {
	top, _ := f.Reached()
	return f.Kind == Error && !f.Recovered && top.Depth() == 0 && top.SubtreeEnd() == top.Trace().Len()
}

// Severity orders findings: the lower, the more important.
func (f Finding) Severity() int {
	switch {
	case f.Fatal():
		return -1
	case f.Recovered:
		return int(kindCount)
	}
	return int(f.Kind)
}

// Findings lists what is wrong, most important first. The result must not be changed.
func (a *Analysis) Findings() []Finding { return a.findings }

// FindingsAt lists what is wrong with one span, most important first.
func (a *Analysis) FindingsAt(span model.Span) []Finding {
	position := positionOf(span)
	from, _ := slices.BinarySearchFunc(a.byPosition, position, func(i, position int32) int {
		return cmp.Compare(positionOf(a.findings[i].Span), position)
	})
	var found []Finding
	for _, i := range a.byPosition[from:] {
		if positionOf(a.findings[i].Span) != position {
			break
		}
		found = append(found, a.findings[i])
	}
	return found
}

// Within counts the findings of one kind at span and below it.
func (a *Analysis) Within(span model.Span, kind Kind) int {
	from, _ := slices.BinarySearch(a.byKind, newKindAt(kind, span.Position()))
	to, _ := slices.BinarySearch(a.byKind, newKindAt(kind, span.SubtreeEnd()))
	return to - from
}

// kindAt is a finding's kind and then its position, as one integer to search for.
type kindAt uint64

func newKindAt(kind Kind, position int) kindAt { return kindAt(kind)<<32 | kindAt(position) }

// Problems is the number of spans with a finding.
func (a *Analysis) Problems() int { return len(a.problems) }

// Problem returns the ith span with a finding in time order, from 0.
func (a *Analysis) Problem(i int) (model.Span, bool) {
	if i < 0 || i >= len(a.problems) {
		return model.Span{}, false
	}
	return a.span(a.problems[i]), true
}

// ProblemIndex returns the number of problems before span in time order, and
// whether span is the next.
func (a *Analysis) ProblemIndex(span model.Span) (int, bool) {
	return slices.BinarySearchFunc(a.problems, positionOf(span), a.compareTimes)
}

// NextProblem returns the first span with a finding after from, in time order.
func (a *Analysis) NextProblem(from model.Span) (model.Span, bool) {
	i, found := a.ProblemIndex(from)
	if found {
		i++
	}
	return a.Problem(i)
}

// PreviousProblem returns the last span with a finding before from, in time order.
func (a *Analysis) PreviousProblem(from model.Span) (model.Span, bool) {
	i, _ := a.ProblemIndex(from)
	return a.Problem(i - 1)
}

// flagged returns the findings that a span shows by itself.
func (c *clock) flagged() (found []Finding) {
	for span := range c.trace.Spans() {
		for kind, holds := range [...]bool{
			Truncated:    span.Finish() == record.FinishLength,
			Filtered:     span.Finish() == record.FinishFiltered,
			Tripped:      span.Tripped(),
			MissingUsage: span.LacksUsage(),
			Cycle:        span.CycleCut(),
		} {
			if holds {
				found = append(found, Finding{Kind: Kind(kind), Span: span})
			}
		}
	}
	return found
}

// rank puts the most important findings first.
func (c *clock) rank(findings []Finding) {
	slices.SortFunc(findings, func(x, y Finding) int {
		if order := cmp.Compare(x.Severity(), y.Severity()); order != 0 {
			return order
		}
		if x.Fatal() {
			x, y = y, x // the last failure is the one that ended the request
		}
		return cmp.Or(c.compareTimes(positionOf(x.Span), positionOf(y.Span)), cmp.Compare(x.score, y.score))
	})
}

// index ranks the findings and builds the lists that answer questions about them.
func (a *Analysis) index() {
	a.rank(a.findings)
	a.byPosition = make([]int32, len(a.findings))
	for i := range a.byPosition {
		a.byPosition[i] = int32(i)
	}
	slices.SortFunc(a.byPosition, func(x, y int32) int {
		return cmp.Or(cmp.Compare(a.findings[x].Span.Position(), a.findings[y].Span.Position()), cmp.Compare(x, y))
	})
	a.byKind = make([]kindAt, len(a.findings))
	a.problems = make([]int32, len(a.findings))
	for place, i := range a.byPosition {
		f := a.findings[i]
		a.byKind[place] = newKindAt(f.Kind, f.Span.Position())
		a.problems[place] = positionOf(f.Span)
	}
	slices.Sort(a.byKind)
	a.problems = slices.Compact(a.problems)
	a.sortByTime(a.problems)
	a.verdict = a.judge()
}
