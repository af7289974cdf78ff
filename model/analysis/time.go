package analysis

import (
	"cmp"
	"iter"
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
	byName := map[string]int{}
	for span := range a.trace.Spans() {
		waited := a.timeOf(span).waited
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
		sink.Share = min(float64(sink.Time)/float64(a.duration), 1)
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

// siblings works on one group of siblings at a time, and keeps its buffers.
type siblings struct {
	*Analysis
	timed    []int32 // in time order
	finishes []moment
}

// walkSiblings finds each span's step before, its self time and the critical path.
// Parents come first, so a child can build on its parent's results.
func (a *Analysis) walkSiblings() {
	group := siblings{Analysis: a}
	group.link(a.trace.Roots(), none, true)
	for span := range a.trace.Spans() {
		if span.HasChildren() {
			group.link(span.Children(), a.previous[span.Position()], a.OnCriticalPath(span))
			a.parents = append(a.parents, group.timeBeside(span))
		}
	}
}

func (g *siblings) link(members iter.Seq[model.Span], inherited int32, critical bool) {
	g.timed = g.timed[:0]
	above, untimedAbove := inherited, inherited
	for span := range members {
		position := positionOf(span)
		if span.Time() != 0 {
			g.timed = append(g.timed, position)
			g.previous[position] = untimedAbove
		} else {
			g.previous[position], untimedAbove = above, position
			if critical {
				g.marks[position] |= markCritical // with no clock, steps are taken to run in a row
			}
		}
		above = position
	}
	g.linkTimed()
	if !critical || len(g.timed) == 0 {
		return
	}
	last := slices.MaxFunc(g.timed, func(x, y int32) int { return cmp.Compare(g.endOf(g.span(x)), g.endOf(g.span(y))) })
	for step := last; step != inherited && g.marks[step]&markCritical == 0; step = g.previous[step] {
		g.marks[step] |= markCritical
	}
}

// linkTimed sweeps the siblings' starts and finishes together.
func (g *siblings) linkTimed() {
	if len(g.timed) < 2 {
		return
	}
	g.sortByTime(g.timed)
	g.finishes = slices.Grow(g.finishes[:0], len(g.timed))
	for order, position := range g.timed {
		g.finishes = append(g.finishes, moment{finishOf(g.span(position)), int32(order)})
	}
	slices.SortFunc(g.finishes, moment.compare)
	finished := 0
	for order, position := range g.timed {
		start := moment{g.span(position).Time(), int32(order)}
		for finished < len(g.finishes) && g.finishes[finished].compare(start) < 0 && g.finishes[finished].position < start.position {
			finished++
		}
		if finished > 0 {
			g.previous[position] = g.timed[g.finishes[finished-1].position]
		}
	}
}

// endOf is the end of a span with a time. One that is running has lasted until now.
func (a *Analysis) endOf(span model.Span) int64 {
	if span.Running() {
		return a.trace.End()
	}
	return max(span.End(), span.Time())
}

// timeBeside takes the children that were just linked out of their parent's duration.
func (g *siblings) timeBeside(parent model.Span) parentTime {
	from, to := parent.Start(), g.endOf(parent)
	if from == 0 {
		from, to = math.MinInt64, math.MaxInt64
	}
	left := parentTime{positionOf(parent), parent.Duration(), parent.Duration()}
	covered, waitedUntil := from, from
	take := func(rest *time.Duration, until *int64, child model.Span) {
		if start, end := max(child.Time(), *until), min(g.endOf(child), to); end > start {
			*rest, *until = *rest-time.Duration(end-start), end
		}
	}
	for _, position := range g.timed {
		child := g.span(position)
		if take(&left.self, &covered, child); g.OnCriticalPath(child) {
			take(&left.waited, &waitedUntil, child)
		}
	}
	for child := range parent.Children() {
		if child.Time() == 0 {
			left.self, left.waited = left.self-child.Duration(), left.waited-child.Duration()
		}
	}
	left.self, left.waited = max(left.self, 0), max(left.waited, 0)
	return left
}
