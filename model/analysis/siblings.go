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
	timed    []int32  // the members of the group that have a time, in time order
	finishes []moment // when each of those finished; its position is an index of timed
}

// walkSiblings finds each span's step before, its self time and the critical path.
// Parents come first, so a child can build on its parent's results.
func (t *Timeline) walkSiblings() {
	t.duration = t.trace.Duration()
	t.previous = make([]int32, t.trace.Len())
	t.critical = make([]bool, t.trace.Len())
	parents, widest := measureGroups(t.trace)
	t.parents = make([]parentTime, 0, parents)
	group := siblings{t, make([]int32, 0, widest), make([]moment, 0, widest)}
	group.link(t.trace.Roots(), none, true)
	ledger := isLedger(t.trace)
	for span := range t.trace.Spans() {
		inherited := t.previous[span.Position()]
		switch {
		case !span.HasChildren():
		case ledger:
			t.parents = append(t.parents, group.linkLedgerGroup(span))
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
		if children > 0 {
			parents++
		}
		widest = max(widest, children)
	}
	return parents, widest
}

// isLedger reports whether a trace is only calls, in groups that were made up for their agents.
func isLedger(trace model.Trace) bool {
	root := trace.Root()
	hasOneMadeUpRoot := !root.IsRecorded() && !root.IsPlaceholder() && root.SubtreeEnd() == trace.Len()
	return hasOneMadeUpRoot && trace.Span(trace.Len()-1).Labels().Flags.Has(record.LedgerRow)
}

// linkLedgerGroup finds the critical path of a ledger. Its agents take turns, so their
// groups overlap without running side by side: the path goes from call to call.
func (g *siblings) linkLedgerGroup(group model.Span) parentTime {
	if group.Depth() > 0 {
		for call := range group.Children() {
			g.critical[group.Position()] = g.OnCriticalPath(group) || g.OnCriticalPath(call)
		}
		return parentTime{position: positionOf(group)}
	}
	allCalls := func(yield func(model.Span) bool) {
		for span := range g.trace.Spans() {
			if span.IsRecorded() && !yield(span) {
				return
			}
		}
	}
	g.link(allCalls, none, true)
	return g.timeBeside(group)
}

// link gives each member of a group its step before. The first takes the inherited one,
// which is its parent's. If the parent is critical, link also marks the critical members.
func (g *siblings) link(members iter.Seq[model.Span], inherited int32, critical bool) {
	g.timed = g.timed[:0]
	above := inherited        // the member listed before this one
	untimedAbove := inherited // the nearest of those that has no time
	for span := range members {
		position := positionOf(span)
		if span.Time() != 0 {
			g.timed = append(g.timed, position)
			g.previous[position] = untimedAbove
		} else {
			g.previous[position] = above
			untimedAbove = position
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
	for step := last; step != inherited && !g.critical[step]; step = g.waitedFor(step) {
		g.critical[step] = true
	}
}

// waitedFor is what a step waited for: its step before or, for a tool that began while
// the model that asked for it was still writing, that call.
func (g *siblings) waitedFor(position int32) int32 {
	const mostTools = 64 // of one call; it bounds the search
	step := g.span(position)
	if !step.IsTool() {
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

// linkTimed gives each member with a time the last one that finished before it began.
// It goes through the starts and the finishes together, both in order.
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
		isOver := func(finish moment) bool { return finish.compare(start) < 0 && finish.position < start.position }
		for finished < len(g.finishes) && isOver(g.finishes[finished]) {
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
	all := coverage{until: parent.Start(), limit: g.endOf(parent)}
	if parent.Start() == 0 {
		all = coverage{until: math.MinInt64, limit: math.MaxInt64}
	}
	critical := all
	for _, position := range g.timed {
		child := g.span(position)
		all.add(child.Time(), g.endOf(child))
		if g.OnCriticalPath(child) {
			critical.add(child.Time(), g.endOf(child))
		}
	}
	left := parent.Duration()
	for child := range parent.Children() {
		if child.Time() == 0 {
			left -= child.Duration()
		}
	}
	return parentTime{position: positionOf(parent), self: max(left-all.length, 0), waited: max(left-critical.length, 0)}
}

// coverage measures the time that some intervals cover, counting overlaps once.
type coverage struct {
	until  int64 // nothing before this time counts, or counts again
	limit  int64 // nothing after this time counts
	length time.Duration
}

// add takes intervals in the order of their starts.
func (c *coverage) add(start, end int64) {
	start = max(start, c.until)
	end = min(end, c.limit)
	if end > start {
		c.length += time.Duration(end - start)
		c.until = end
	}
}
