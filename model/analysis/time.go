package analysis

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
)

// StepBefore returns the last sibling to finish before span began, or with no
// times the one above it. Failing that, it is the parent's step before.
func (a *Analysis) StepBefore(span model.Span) (model.Span, bool) {
	previous := a.previous[span.Position()]
	return a.span(previous), previous != none
}

// OnCriticalPath reports whether the trace waited for span: it is the last of its
// siblings to end, or leads up to that one, under a parent that is on the path.
func (a *Analysis) OnCriticalPath(span model.Span) bool {
	return a.marks[span.Position()]&markCritical != 0
}

// SelfTime is the part of a span's duration in which none of its children ran.
func (a *Analysis) SelfTime(span model.Span) time.Duration { return a.timeOf(span).self }

// TimeShare is a span's duration over that of its trace, or 0 if either is unknown.
func (a *Analysis) TimeShare(span model.Span) float64 {
	if a.duration <= 0 {
		return 0
	}
	return float64(span.Duration()) / float64(a.duration)
}

// parentTime is what is left of a span's duration beside its children.
type parentTime struct {
	position int32
	self     time.Duration
	waited   time.Duration // beside only those on the critical path
}

func (a *Analysis) timeOf(span model.Span) parentTime {
	if !span.HasChildren() {
		return parentTime{self: span.Duration(), waited: span.Duration()}
	}
	i, _ := slices.BinarySearchFunc(a.parents, positionOf(span), func(p parentTime, position int32) int {
		return cmp.Compare(p.position, position)
	})
	return a.parents[i]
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
func (a *Analysis) TimeSinks() []TimeSink {
	var sinks []TimeSink
	var sum time.Duration
	byName := map[string]int{}
	for span := range a.trace.Spans() {
		waited := a.timeOf(span).waited - a.overlaps[positionOf(span)]
		if waited <= 0 || a.duration <= 0 || !a.OnCriticalPath(span) {
			continue
		}
		i, known := byName[span.Name()]
		if !known {
			i, byName[span.Name()] = len(sinks), len(sinks)
			sinks = append(sinks, TimeSink{Longest: span})
		}
		sink := &sinks[i]
		if waited > a.timeOf(sink.Longest).waited {
			sink.Longest = span
		}
		sink.Steps++
		sink.Time += waited
		sum += waited
	}
	for i := range sinks {
		// Rounded or skewed clocks can make the parts add up to more than the trace.
		sinks[i].Share = float64(sinks[i].Time) / float64(max(a.duration, sum))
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
	if span.Labels().Flags.Has(model.Row) {
		slack = min(time.Second, span.Duration()/2)
	}
	return max(span.End()-int64(slack), span.Time())
}

// follows reports whether later began after earlier was over.
func follows(earlier, later model.Span) bool {
	if earlier.Time() == 0 || later.Time() == 0 {
		return later.Position() >= earlier.SubtreeEnd()
	}
	finish := finishOf(earlier)
	return !Contains(earlier, later) && !Contains(later, earlier) &&
		(finish < later.Time() || finish == later.Time() && (later.Position() > earlier.Position() || earlier.Time() < finish))
}
