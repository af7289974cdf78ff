package analysis

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// siblings works on one group of siblings at a time, and keeps its buffers.
type siblings struct {
	*Timeline
	timed    []int32 // in time order
	finishes []moment
}

// walkSiblings finds each span's step before, its self time and the critical path.
// Parents come first, so a child can build on its parent's results.
func (t *Timeline) walkSiblings() {
	t.duration, t.previous, t.critical = t.trace.Duration(), make([]int32, t.trace.Len()), make([]bool, t.trace.Len())
	parents, widest := measureGroups(t.trace)
	t.parents = make([]parentTime, 0, parents)
	group := siblings{t, make([]int32, 0, widest), make([]moment, 0, widest)}
	group.link(t.trace.Roots(), none, true)
	ledger := isLedger(t.trace)
	for span := range t.trace.Spans() {
		switch inherited := t.previous[span.Position()]; {
		case !span.HasChildren():
		case ledger:
			t.parents = append(t.parents, group.crossAgents(span))
			group.link(span.Children(), inherited, false)
		default:
			group.link(span.Children(), inherited, t.OnCriticalPath(span))
			t.parents = append(t.parents, group.timeBeside(span))
		}
	}
}

// measureGroups counts the spans that have children, and the most children that one has.
func measureGroups(trace model.Trace) (parents, widest int) {
	for span := range trace.Spans() {
		children := 0
		for range span.Children() {
			children++
		}
		parents, widest = parents+min(children, 1), max(widest, children)
	}
	return parents, widest
}

// isLedger reports whether a trace is only calls, in groups that were made up for their agents.
func isLedger(trace model.Trace) bool {
	last := trace.Span(trace.Len() - 1)
	return last.Labels().Flags.Has(record.Row) && !trace.Root().IsRecorded() && !trace.Root().IsPlaceholder() &&
		trace.Root().SubtreeEnd() == trace.Len()
}

// crossAgents finds the critical path of a ledger. Its agents take turns, so their
// groups overlap without running side by side: the path goes from call to call.
func (g *siblings) crossAgents(group model.Span) parentTime {
	if group.Depth() > 0 {
		for call := range group.Children() {
			g.critical[group.Position()] = g.OnCriticalPath(group) || g.OnCriticalPath(call)
		}
		return parentTime{position: positionOf(group)}
	}
	g.link(func(yield func(model.Span) bool) {
		for span := range g.trace.Spans() {
			if span.IsRecorded() && !yield(span) {
				return
			}
		}
	}, none, true)
	return g.timeBeside(group)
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
				g.critical[position] = true // with no clock, steps are taken to run in a row
			}
		}
		above = position
	}
	g.linkTimed()
	if !critical || len(g.timed) == 0 {
		return
	}
	last := slices.MaxFunc(g.timed, func(x, y int32) int { return cmp.Compare(g.endOf(g.span(x)), g.endOf(g.span(y))) })
	for step := last; step != inherited && !g.critical[step]; step = g.leadUp(step) {
		g.critical[step] = true
	}
}

// leadUp is what a step waited for: its step before or, for a tool that began while
// the model that asked for it was still writing, that call.
func (g *siblings) leadUp(position int32) int32 {
	const mostTools = 64 // of one call; it bounds the search
	step := g.span(position)
	if !isTool(step) {
		return g.previous[position]
	}
	at, _ := slices.BinarySearchFunc(g.timed, position, g.compareTimes)
	for _, earlier := range slices.Backward(g.timed[max(at-mostTools, 0):at]) {
		call := g.span(earlier)
		if !call.IsCall() {
			continue
		}
		if call.Finish() != record.FinishToolCall || call.Running() || finishOf(call) <= step.Time() {
			break
		}
		if g.overlaps == nil {
			g.overlaps = map[int32]time.Duration{}
		}
		g.overlaps[earlier] = time.Duration(min(call.End(), g.endOf(step)) - step.Time())
		return earlier
	}
	return g.previous[position]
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
func (t *Timeline) endOf(span model.Span) int64 {
	if span.Running() {
		return t.trace.End()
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
