// Package analysis answers questions about traces: what went wrong, where the
// time and money went, and what changed between two sets of them.
//
//	Analysis  one trace: its findings, verdict, Timeline, costliest calls and notes on cost
//	Set       many traces, with the loops that only their tools' inputs show
//	Overview  the findings that recur across a Set
//	Diff      two Sides, compared step by step
//
// Spans are mostly held as positions in their trace, which take far less memory.
package analysis

import (
	"iter"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
)

// Analysis is what is known about one trace. It never changes, and its methods
// take at most logarithmic time unless they say otherwise. They accept spans of
// any trace that is the Same as its own.
type Analysis struct {
	Timeline
	costly []costKey // the calls that spent anything, costliest first

	findings   []Finding // most important first
	problems   []int32   // the positions of their spans in time order, once each
	byPosition []int32   // indexes of findings, in the order of their spans
	byKind     []kindAt  // one for each finding, sorted

	verdict Verdict
	notes   []Note
	sources Sources

	loopCalls     []int32 // the positions of the calls of its loops, sorted
	loopsSearched bool
}

// none is the position of no span.
const none = -1

// Analyse works out everything that needs no I/O, in about linear time. Loops need
// the tools' inputs: see WithDetails and Set.
func Analyse(trace model.Trace) *Analysis {
	a := &Analysis{Timeline: Timeline{clock: newClock(trace)}}
	// The two parts write different fields, and neither reads the other's.
	parts := [...]func(){a.walkSiblings, a.examineSteps}
	if trace.Len() >= largeTrace {
		parallel.Run(len(parts), func(worker int) { parts[worker]() })
	} else {
		for _, part := range parts {
			part()
		}
	}
	a.index()
	return a
}

// largeTrace is the fewest spans that are worth a second core.
const largeTrace = 1 << 14

func (a *Analysis) examineSteps() {
	calls, steps := a.callsAndSteps()
	a.rankCosts(calls)
	a.findings = slices.Concat(a.failures(), a.flagged(), a.failedScores())
	a.notes = slices.Concat(a.growingContexts(calls), a.heavyReader(calls))
	a.sources = a.findSources(calls, steps)
}

// PathToRoot yields a span and then each of its ancestors.
func PathToRoot(span model.Span) iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		for step := span; yield(step); {
			parent, ok := step.Parent()
			if !ok {
				return
			}
			step = parent
		}
	}
}

// RootOf returns the root above span. Below the first root, it takes constant time.
func RootOf(span model.Span) model.Span {
	if first := span.Trace().Root(); Contains(first, span) {
		return first
	}
	for step := range PathToRoot(span) {
		span = step
	}
	return span
}

// Contains reports whether inner is outer or lies below it. Both are of one trace.
func Contains(outer, inner model.Span) bool {
	return outer.Position() <= inner.Position() && inner.Position() < outer.SubtreeEnd()
}
