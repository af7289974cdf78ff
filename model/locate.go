package model

import "slices"

// IDSymbol is the trace's ID as a symbol, which outlives the trace.
func (t Trace) IDSymbol() Symbol { return t.tree.id }

// IDOf is the ID of a recorded span, also of one that no longer shows.
func (s *Snapshot) IDOf(h Handle) string { return s.symbols.IDText(s.entries.at(uint32(h)).id) }

// LocateAll is Locate for many handles, in one pass over each of their traces. It
// keeps their order, and leaves out those that have no span.
func (s *Snapshot) LocateAll(handles []Handle) []Span {
	places := map[*tree][]int{}
	for i, h := range handles {
		_, home := s.resolve(h)
		if t := s.treeOf(home); t != nil {
			places[t] = append(places[t], i)
		}
	}
	spans := make([]Span, len(handles))
	for t, indexes := range places {
		wanted := make([]Handle, len(indexes))
		for j, i := range indexes {
			wanted[j] = handles[i]
		}
		for j, position := range (Trace{s, t}).Locate(wanted...) {
			if position >= 0 {
				spans[indexes[j]] = Span{s, t, int32(position)}
			}
		}
	}
	return slices.DeleteFunc(spans, func(span Span) bool { return span.tree == nil })
}
