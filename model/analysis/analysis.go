// Package analysis answers questions about traces: what went wrong, where the
// time and money went, and what changed between two sets of them.
package analysis

import (
	"iter"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Analysis is what is known about one trace. It never changes, and its methods
// take at most logarithmic time unless they say otherwise. They accept spans of
// any trace that is the Same as its own.
type Analysis struct {
	Timeline
	costly []costKey

	findings   []Finding // most important first
	problems   []int32   // their spans in time order, once each
	byPosition []int32   // indexes of findings
	byKind     []kindAt  // sorted
	verdict    Verdict
	notes      []Note
	sources    Sources
	repeats    []int32 // the calls of its loops, sorted
	searched   bool    // for loops
}

const none = -1

// Analyse works out everything that needs no I/O, in about linear time. Loops need
// the tools' inputs: see WithDetails and Set.
func Analyse(trace model.Trace) *Analysis {
	a := &Analysis{Timeline: Timeline{clock: newClock(trace)}}
	// The two write different fields, and neither reads the other's.
	halves, workers := [...]func(*Analysis){(*Analysis).walkSiblings, (*Analysis).examineSteps}, 1
	if trace.Len() >= largeTrace {
		workers = len(halves)
	}
	parallel.Run(workers, func(worker int) {
		for i := worker; i < len(halves); i += workers {
			halves[i](a)
		}
	})
	a.index()
	return a
}

// largeTrace is the fewest spans that are worth a second core.
const largeTrace = 1 << 14

func (a *Analysis) examineSteps() {
	calls, steps := a.callsAndSteps()
	a.rankCosts(calls)
	a.findings = append(a.failures(), a.flagged()...)
	a.notes = slices.Concat(a.growingContexts(calls), a.heavyReader(calls))
	a.sources = a.findSources(calls, steps)
}

// PathToRoot yields a span and then each of its ancestors.
func PathToRoot(span model.Span) iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		for step, ok := span, true; ok && yield(step); {
			step, ok = step.Parent()
		}
	}
}

// RootOf returns the root above span. For the first root it climbs no chain.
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

func isTool(span model.Span) bool {
	labels := span.Labels()
	return labels.Kind == record.KindTool || labels.Kind == record.KindNone && labels.Tool != 0 && !span.IsCall()
}

// IsRetrieval reports whether span fetches documents. Plain traces say so only in
// its name, such as "retrieve_docs" or "vector_search".
func IsRetrieval(span model.Span) bool {
	if labels := span.Labels(); labels.Kind != record.KindNone || labels.Name == 0 || labels.Tool != 0 || span.HasChildren() {
		return labels.Kind == record.KindRetrieval
	}
	name := strings.ToLower(span.Name())
	return strings.Contains(name, "retriev") || strings.Contains(name, "search") && !strings.Contains(name, "research")
}
