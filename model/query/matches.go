package query

import (
	"iter"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
)

// Matches are the selected spans of one trace, by position.
type Matches struct {
	selection   *Selection
	trace       model.Trace
	start, size int
}

// Trace returns the trace that the positions refer to.
func (m Matches) Trace() model.Trace { return m.trace }

// Any reports whether any span of the trace is selected.
func (m Matches) Any() bool { _, ok := m.Next(-1); return ok }

// Len is the number of selected spans.
func (m Matches) Len() int { return m.Before(m.size) }

// Before is the number of selected spans that come before a position.
func (m Matches) Before(position int) int {
	position = min(position, m.size)
	if m.selection.matched == nil {
		return position
	}
	return m.selection.matched.Count(m.start, m.start+position)
}

// Has reports whether the span at a position is selected.
func (m Matches) Has(position int) bool { return m.member(m.selection.matched, position) }

// Shows reports whether a tree keeps the span: it is selected, or above one that is.
func (m Matches) Shows(position int) bool { return m.member(m.selection.shown, position) }

func (m Matches) member(of bitset.Set, position int) bool {
	return position >= 0 && position < m.size && (of == nil || of.Has(m.start+position))
}

// Next returns the first selected position after one; -1 finds the very first.
func (m Matches) Next(after int) (int, bool) { return m.next(m.selection.matched, after) }

// NextShown is Next over the spans that a tree keeps.
func (m Matches) NextShown(after int) (int, bool) { return m.next(m.selection.shown, after) }

func (m Matches) next(of bitset.Set, after int) (int, bool) {
	position := after + 1
	if of != nil {
		position = of.Next(m.start+position, m.start+m.size) - m.start
	}
	return position, position < m.size
}

// Previous returns the last selected position before one.
func (m Matches) Previous(before int) (int, bool) {
	position := min(before, m.size) - 1
	if matched := m.selection.matched; matched != nil {
		position = matched.Previous(m.start, m.start+position+1) - m.start
	}
	return position, position >= 0
}

// Spans yields the selected spans, depth first.
func (m Matches) Spans() iter.Seq[model.Span] { return m.spans(m.selection.matched, 0, m.size) }

// Shown yields the spans that a tree keeps, depth first.
func (m Matches) Shown() iter.Seq[model.Span] { return m.ShownBetween(0, m.size) }

// ShownBetween is Shown for the positions from one up to another.
func (m Matches) ShownBetween(from, to int) iter.Seq[model.Span] {
	return m.spans(m.selection.shown, from, to)
}

func (m Matches) spans(of bitset.Set, from, to int) iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		m := m
		m.size = min(m.size, to)
		for position, ok := m.next(of, from-1); ok && yield(m.trace.Span(position)); {
			position, ok = m.next(of, position)
		}
	}
}

// Totals sums the selected spans. Traces is 1 if there are any.
func (m Matches) Totals() (sum model.Totals) {
	if m.size > 0 && m.Len() == m.size {
		return m.trace.Totals()
	}
	for span := range m.Spans() {
		sum.AddSpan(span)
		sum.Traces = 1
	}
	return sum
}
