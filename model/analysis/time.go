package analysis

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Timeline is the part of an Analysis that says how the steps of a trace followed one another.
type Timeline struct {
	clock
	duration time.Duration
	previous []int32                 // each span's step before, or none
	critical []bool                  // by position
	parents  []parentTime            // of the spans that have children, in order
	overlaps map[int32]time.Duration // of a critical call with the critical tool that it began
}

// NewTimeline works out the Timeline alone.
func NewTimeline(trace model.Trace) *Timeline {
	t := &Timeline{clock: newClock(trace)}
	t.walkSiblings()
	return t
}

// StepBefore returns the last sibling to finish before span began, or with no
// times the one above it. Failing that, it is the parent's step before.
func (t *Timeline) StepBefore(span model.Span) (model.Span, bool) {
	previous := t.previous[span.Position()]
	return t.span(previous), previous != none
}

// OnCriticalPath reports whether the trace waited for span: it is the last of its
// siblings to end, or leads up to that one, under a parent that is on the path.
func (t *Timeline) OnCriticalPath(span model.Span) bool { return t.critical[span.Position()] }

// SelfTime is the part of a span's duration in which none of its children ran.
func (t *Timeline) SelfTime(span model.Span) time.Duration { return t.timeOf(span).self }

// TimeShare is a span's duration over that of its trace, or 0 if either is unknown.
func (t *Timeline) TimeShare(span model.Span) float64 {
	if t.duration <= 0 {
		return 0
	}
	return float64(span.Duration()) / float64(t.duration)
}

// parentTime is what is left of a span's duration beside its children.
type parentTime struct {
	position int32
	self     time.Duration
	waited   time.Duration // beside only those on the critical path
}

func (t *Timeline) timeOf(span model.Span) parentTime {
	if !span.HasChildren() {
		return parentTime{self: span.Duration(), waited: span.Duration()}
	}
	i, _ := slices.BinarySearchFunc(t.parents, positionOf(span), func(p parentTime, position int32) int {
		return cmp.Compare(p.position, position)
	})
	return t.parents[i]
}

// TimeSink is the time that the steps of one name spent on the critical path.
type TimeSink struct {
	Longest model.Span // the step that took most of it
	Steps   int
	Time    time.Duration
	Share   float64 // of the trace
}

// TimeSinks splits the trace's duration among the names on its critical path,
// largest first. It takes linear time.
func (t *Timeline) TimeSinks() []TimeSink {
	var sinks []TimeSink
	var sum time.Duration
	byName := map[string]int{}
	for span := range t.trace.Spans() {
		waited := t.timeOf(span).waited - t.overlaps[positionOf(span)]
		if waited <= 0 || t.duration <= 0 || !t.OnCriticalPath(span) {
			continue
		}
		i, known := byName[span.Name()]
		if !known {
			i = len(sinks)
			byName[span.Name()] = i
			sinks = append(sinks, TimeSink{Longest: span})
		}
		sink := &sinks[i]
		if waited > t.timeOf(sink.Longest).waited {
			sink.Longest = span
		}
		sink.Steps++
		sink.Time += waited
		sum += waited
	}
	for i := range sinks {
		// Rounded or skewed clocks can make the parts add up to more than the trace.
		sinks[i].Share = float64(sinks[i].Time) / float64(max(t.duration, sum))
	}
	slices.SortStableFunc(sinks, func(x, y TimeSink) int { return cmp.Compare(y.Time, x.Time) })
	return sinks
}

// finishOf is when a span with a time was over, for telling what came after it.
// Recorded times are rounded, so steps in a row may seem to overlap a little: by a
// millisecond, or by a second in a token ledger.
func finishOf(span model.Span) int64 {
	if span.Running() {
		return math.MaxInt64
	}
	slack := min(time.Millisecond, span.Duration()/50)
	if span.Labels().Flags.Has(record.LedgerRow) {
		slack = min(time.Second, span.Duration()/2)
	}
	return max(span.End()-int64(slack), span.Time())
}

// follows reports whether later began after earlier was over.
func follows(earlier, later model.Span) bool {
	if earlier.Time() == 0 || later.Time() == 0 {
		return later.Position() >= earlier.SubtreeEnd()
	}
	if Contains(earlier, later) || Contains(later, earlier) {
		return false
	}
	finish := finishOf(earlier)
	if finish != later.Time() {
		return finish < later.Time()
	}
	// Where both are at the same instant, the order of the tree decides.
	return earlier.Time() < finish || later.Position() > earlier.Position()
}
