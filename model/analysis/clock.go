package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// clock puts the spans of a trace in the order of time.
type clock struct {
	trace model.Trace
	// borrowed holds, by position, the time that stands in for a span that has none. It is
	// nil unless some spans have a time and others do not.
	borrowed []int64
}

// newClock gives a span with no time that of the span above it, so that every span
// has a place in the order.
func newClock(trace model.Trace) clock {
	c := clock{trace: trace}
	if trace.Start() == 0 {
		return c
	}
	var last int64
	for span := range trace.Spans() {
		if at := span.Time(); at != 0 {
			last = at
			continue
		}
		if c.borrowed == nil {
			c.borrowed = make([]int64, trace.Len())
		}
		c.borrowed[span.Position()] = last
	}
	return c
}

// Trace returns the trace that was analysed.
func (c *clock) Trace() model.Trace { return c.trace }

func (c *clock) span(position int32) model.Span { return c.trace.Span(int(position)) }

func positionOf(span model.Span) int32 { return int32(span.Position()) }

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

func (c *clock) momentOf(position int32) moment {
	at := c.span(position).Time()
	switch {
	case position == 0:
		at = math.MinInt64 // even where a skewed clock starts a child before it
	case at == 0 && c.borrowed != nil:
		at = c.borrowed[position]
	}
	return moment{at, position}
}

func (c *clock) compareTimes(x, y int32) int { return c.momentOf(x).compare(c.momentOf(y)) }

func (c *clock) sortByTime(positions []int32) {
	if slices.IsSortedFunc(positions, c.compareTimes) {
		return
	}
	moments := make([]moment, len(positions))
	for i, position := range positions {
		moments[i] = c.momentOf(position)
	}
	slices.SortFunc(moments, moment.compare)
	for i, m := range moments {
		positions[i] = m.position
	}
}

// callsAndSteps lists the model calls, and the tool and retrieval steps, in time order.
func (c *clock) callsAndSteps() (calls, steps []int32) {
	calls = make([]int32, 0, c.trace.Totals().Calls)
	for span := range c.trace.Spans() {
		switch {
		case span.IsCall():
			calls = append(calls, positionOf(span))
		case span.IsTool(), span.IsRetrieval():
			steps = append(steps, positionOf(span))
		}
	}
	c.sortByTime(calls)
	c.sortByTime(steps)
	return calls, steps
}
