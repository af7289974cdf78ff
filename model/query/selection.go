package query

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/tracewalk/tracewalk/model"
)

// Selection is a set of spans in one snapshot, at a bit each. It never changes,
// and is safe for concurrent use.
type Selection struct {
	*layout
	whole   bool   // the layout has every trace of the snapshot
	matched bitset // nil when every span in the layout is selected
	hidden  bitset // matched by hidden content alone
	shown   bitset // matched, or above a match

	filter   *Filter // what chose matched from whole traces, if one filter did
	doubts   []doubt
	unread   error
	counting sync.Once
	counts   struct{ spans, hidden, traces int }
}

// All selects every span of a snapshot.
func All(snapshot *model.Snapshot) *Selection {
	s := Only(snapshot, slices.AppendSeq(make([]model.Trace, 0, snapshot.Len()), snapshot.Traces())...)
	s.whole = true
	return s
}

// Only selects every span of some traces of a snapshot.
func Only(snapshot *model.Snapshot, traces ...model.Trace) *Selection {
	return &Selection{layout: newLayout(snapshot, traces)}
}

// Snapshot returns the snapshot that the spans are in.
func (s *Selection) Snapshot() *model.Snapshot { return s.snapshot }

// Filtered reports whether a filter chose the spans, so that a trace may be
// selected only in part.
func (s *Selection) Filtered() bool { return s.matched != nil }

// Len is the number of selected spans.
func (s *Selection) Len() int { s.counting.Do(s.count); return s.counts.spans }

// HiddenLen is the number of spans that only hidden content selected.
func (s *Selection) HiddenLen() int { s.counting.Do(s.count); return s.counts.hidden }

// TraceLen is the number of traces with a selected span.
func (s *Selection) TraceLen() int { s.counting.Do(s.count); return s.counts.traces }

func (s *Selection) count() {
	s.counts.hidden = s.hidden.count(0, s.size())
	for matches := range s.Matches() {
		s.counts.spans += matches.Len()
		s.counts.traces++
	}
}

// Unread says why the attributes of some spans could not be searched, or is nil.
func (s *Selection) Unread() error { return s.unread }

// Matches yields the selected spans of each trace that has any.
func (s *Selection) Matches() iter.Seq[Matches] {
	return func(yield func(Matches) bool) {
		for place := range s.traces {
			if m := s.matchesAt(place); m.Any() && !yield(m) {
				return
			}
		}
	}
}

func (s *Selection) matchesAt(place int) Matches {
	return Matches{s, s.traces[place], int(s.starts[place]), int(s.starts[place+1] - s.starts[place])}
}

// Traces lists the traces with a selected span, oldest first.
func (s *Selection) Traces() []model.Trace {
	traces := make([]model.Trace, 0, s.TraceLen())
	for matches := range s.Matches() {
		traces = append(traces, matches.trace)
	}
	slices.SortFunc(traces, func(a, b model.Trace) int {
		return cmp.Or(cmp.Compare(a.Start(), b.Start()), cmp.Compare(a.Key(), b.Key()))
	})
	return traces
}

// In returns the selected spans of one trace. A trace from another snapshot has
// none unless it is the same in both.
func (s *Selection) In(trace model.Trace) Matches {
	if start, ok := s.startOf(trace); ok {
		return Matches{s, trace, start, trace.Len()}
	}
	return Matches{selection: s, trace: trace}
}

// Has reports whether span is selected.
func (s *Selection) Has(span model.Span) bool { return s.In(span.Trace()).Has(span.Position()) }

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
	return m.selection.matched.count(m.start, m.start+position)
}

// Has reports whether the span at a position is selected.
func (m Matches) Has(position int) bool { return m.member(m.selection.matched, position) }

// Shows reports whether a tree keeps the span: it is selected, or above one that is.
func (m Matches) Shows(position int) bool { return m.member(m.selection.shown, position) }

func (m Matches) member(of bitset, position int) bool {
	return position >= 0 && position < m.size && (of == nil || of.has(m.start+position))
}

// Next returns the first selected position after one; -1 finds the very first.
func (m Matches) Next(after int) (int, bool) { return m.next(m.selection.matched, after) }

// NextShown is Next over the spans that a tree keeps.
func (m Matches) NextShown(after int) (int, bool) { return m.next(m.selection.shown, after) }

func (m Matches) next(of bitset, after int) (int, bool) {
	position := after + 1
	if of != nil {
		position = of.next(m.start+position, m.start+m.size) - m.start
	}
	return position, position < m.size
}

// Previous returns the last selected position before one.
func (m Matches) Previous(before int) (int, bool) {
	position := min(before, m.size) - 1
	if matched := m.selection.matched; matched != nil {
		position = matched.previous(m.start, m.start+position+1) - m.start
	}
	return position, position >= 0
}

// Spans yields the selected spans, depth first.
func (m Matches) Spans() iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		for position, ok := m.Next(-1); ok && yield(m.trace.Span(position)); {
			position, ok = m.Next(position)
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
