package query

import (
	"iter"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
)

// Matches are the selected spans of one trace, by their position in it.
type Matches struct {
	selection *Selection
	trace     model.Trace
	start     int // the number of the trace's first span
	size      int // the trace's length, or 0 if it is not in the selection
}

// Trace returns the trace that the positions refer to.
func (m Matches) Trace() model.Trace { return m.trace }

// Number returns the number that a Visitor is given with the span at a position.
func (m Matches) Number(position int) int { return m.start + position }

// Any reports whether any span of the trace is selected.
func (m Matches) Any() bool {
	_, ok := m.Next(-1)
	return ok
}

// Len returns the number of selected spans.
func (m Matches) Len() int { return m.Before(m.size) }

// Before returns the number of selected spans that come before a position.
func (m Matches) Before(position int) int {
	position = min(position, m.size)
	if !m.selection.Filtered() {
		return position
	}
	return m.selection.matched.Count(m.start, m.start+position)
}

// Has reports whether the span at a position is selected.
func (m Matches) Has(position int) bool { return m.isIn(m.selection.matched, position) }

// Shows reports whether a tree keeps the span: it is selected, or above one that is.
func (m Matches) Shows(position int) bool { return m.isIn(m.selection.shown, position) }

func (m Matches) isIn(set bitset.Set, position int) bool {
	inTrace := position >= 0 && position < m.size
	return inTrace && (set == nil || set.Has(m.start+position))
}

// Next returns the first selected position after the one given; -1 finds the very first.
func (m Matches) Next(after int) (int, bool) { return m.nextIn(m.selection.matched, after) }

// NextShown is Next over the spans that a tree keeps.
func (m Matches) NextShown(after int) (int, bool) { return m.nextIn(m.selection.shown, after) }

func (m Matches) nextIn(set bitset.Set, after int) (int, bool) {
	position := after + 1
	if set != nil {
		position = set.Next(m.start+position, m.start+m.size) - m.start
	}
	return position, position < m.size
}

// Previous returns the last selected position before the one given.
func (m Matches) Previous(before int) (int, bool) {
	position := min(before, m.size) - 1
	if m.selection.Filtered() {
		position = m.selection.matched.Previous(m.start, m.start+position+1) - m.start
	}
	return position, position >= 0
}

// Spans yields the selected spans, depth first.
func (m Matches) Spans() iter.Seq[model.Span] { return m.spansIn(m.selection.matched, 0, m.size) }

// Shown yields the spans that a tree keeps, depth first.
func (m Matches) Shown() iter.Seq[model.Span] { return m.ShownBetween(0, m.size) }

// ShownBetween is Shown for the positions in [from, to).
func (m Matches) ShownBetween(from, to int) iter.Seq[model.Span] {
	return m.spansIn(m.selection.shown, from, to)
}

func (m Matches) spansIn(set bitset.Set, from, to int) iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		clipped := m
		clipped.size = min(m.size, to)
		position, ok := clipped.nextIn(set, from-1)
		for ok && yield(m.trace.Span(position)) {
			position, ok = clipped.nextIn(set, position)
		}
	}
}

// Totals sums the selected spans. Its Traces is 1 if there are any.
func (m Matches) Totals() model.Totals {
	if m.size > 0 && m.Len() == m.size {
		return m.trace.Totals()
	}
	var sum model.Totals
	for span := range m.Spans() {
		sum.AddSpan(span)
		sum.Traces = 1
	}
	return sum
}
