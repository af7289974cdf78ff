// Package analysis answers questions about traces: what went wrong, where the
// time and money went, and what changed between two sets of them.
package analysis

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
)

// Analysis is what is known about one trace. It never changes, and its methods
// take at most logarithmic time unless they say otherwise. They accept spans of
// any trace that is the Same as its own.
type Analysis struct {
	trace    model.Trace
	duration time.Duration

	previous []int32 // each span's step before, or none
	marks    []mark
	moments  []int64 // only where some spans have a time and others have none
	parents  []parentTime
	overlaps map[int32]time.Duration // of a critical call with the critical tool that it began
	costly   []costKey

	findings   []Finding // most important first
	problems   []int32   // their spans in time order, once each
	byPosition []int32   // indexes of findings
	byKind     []kindAt  // sorted
	verdict    Verdict
	notes      []Note
	sources    Sources
	suspects   []toolCall // in a possible loop, until their inputs are read
}

const none = -1

type mark uint8

const (
	markCritical mark = 1 << iota
	markRepeat
)

// Analyse works out everything that needs no I/O, in about linear time. Loops need
// the tools' inputs: see WithDetails.
func Analyse(trace model.Trace) *Analysis {
	a := &Analysis{trace: trace, previous: make([]int32, trace.Len()), marks: make([]mark, trace.Len())}
	a.duration = trace.Duration()
	a.fillMoments()
	// The two write different fields, and neither reads the other's.
	halves, workers := [...]func(*Analysis){(*Analysis).walkSiblings, (*Analysis).examineSteps}, 1
	if trace.Len() >= largeTrace {
		workers = len(halves)
	}
	model.Parallel(workers, func(worker int) {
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
	a.suspects = a.loopSuspects(steps)
}

// AnalyseAll is Analyse for many traces, on every core.
func AnalyseAll(traces []model.Trace) []*Analysis {
	all := make([]*Analysis, len(traces))
	workers := max(min(model.Cores(), len(traces)), 1)
	model.Parallel(workers, func(worker int) {
		for i := worker; i < len(traces); i += workers {
			all[i] = Analyse(traces[i])
		}
	})
	return all
}

// Each analyses traces one by one as they are asked for, so that none need be kept.
func Each(traces []model.Trace) iter.Seq[*Analysis] {
	return func(yield func(*Analysis) bool) {
		for _, trace := range traces {
			if !yield(Analyse(trace)) {
				return
			}
		}
	}
}

// Trace returns the trace that was analysed.
func (a *Analysis) Trace() model.Trace { return a.trace }

func (a *Analysis) span(position int32) model.Span { return a.trace.Span(int(position)) }

func positionOf(span model.Span) int32 { return int32(span.Position()) }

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

// callsAndSteps lists the model calls, and the tool and retrieval steps, in time order.
func (a *Analysis) callsAndSteps() (calls, steps []int32) {
	calls = make([]int32, 0, a.trace.Totals().Calls)
	for span := range a.trace.Spans() {
		switch {
		case span.IsCall():
			calls = append(calls, positionOf(span))
		case isTool(span), IsRetrieval(span):
			steps = append(steps, positionOf(span))
		}
	}
	a.sortByTime(calls)
	a.sortByTime(steps)
	return calls, steps
}

func isTool(span model.Span) bool {
	labels := span.Labels()
	return labels.Kind == model.KindTool || labels.Kind == model.KindNone && labels.Tool != 0 && !span.IsCall()
}

// IsRetrieval reports whether span fetches documents. Plain traces say so only in
// its name, such as "retrieve_docs" or "vector_search".
func IsRetrieval(span model.Span) bool {
	if labels := span.Labels(); labels.Kind != model.KindNone || labels.Name == 0 || labels.Tool != 0 || span.HasChildren() {
		return labels.Kind == model.KindRetrieval
	}
	name := strings.ToLower(span.Name())
	return strings.Contains(name, "retriev") || strings.Contains(name, "search") && !strings.Contains(name, "research")
}

// fillMoments gives a span with no time that of the span above it, so that every
// span has a place in the order of time.
func (a *Analysis) fillMoments() {
	if a.trace.Start() == 0 {
		return
	}
	var last int64
	for span := range a.trace.Spans() {
		if at := span.Time(); at != 0 {
			last = at
			continue
		}
		if a.moments == nil {
			a.moments = make([]int64, a.trace.Len())
		}
		a.moments[span.Position()] = last
	}
}

// moment is a span's place in the order of time.
type moment struct {
	at       int64
	position int32
}

func (m moment) compare(other moment) int {
	if m.at != other.at {
		return cmp.Compare(m.at, other.at)
	}
	return cmp.Compare(m.position, other.position)
}

func (a *Analysis) momentOf(position int32) moment {
	at := a.span(position).Time()
	switch {
	case position == 0:
		at = math.MinInt64 // even where a skewed clock starts a child before it
	case at == 0 && a.moments != nil:
		at = a.moments[position]
	}
	return moment{at, position}
}

func (a *Analysis) compareTimes(x, y int32) int { return a.momentOf(x).compare(a.momentOf(y)) }

func (a *Analysis) sortByTime(positions []int32) {
	if slices.IsSortedFunc(positions, a.compareTimes) {
		return
	}
	moments := make([]moment, len(positions))
	for i, position := range positions {
		moments[i] = a.momentOf(position)
	}
	slices.SortFunc(moments, moment.compare)
	for i, m := range moments {
		positions[i] = m.position
	}
}
