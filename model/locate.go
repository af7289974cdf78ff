package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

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

// Locate returns the span of a handle from this or an earlier snapshot. For a
// row that has since been matched, that is the span which spent it; for a
// placeholder, the parent that has come. It takes time in proportion to the
// span's trace: use Trace.Locate for many handles.
func (s *Snapshot) Locate(h Handle) (Span, bool) {
	_, home := s.resolve(h)
	if t := s.treeOf(home); t != nil {
		if position := (Trace{s, t}).Locate(h)[0]; position >= 0 {
			return Span{s, t, int32(position)}, true
		}
	}
	return Span{}, false
}

// resolve returns the handle that shows for h, without parentOfTag, and its trace.
func (s *Snapshot) resolve(h Handle) (Handle, uint32) {
	if h&rootOfTag != 0 {
		return h, uint32(h &^ rootOfTag)
	}
	h &^= parentOfTag
	if int(h>>versionedBits) >= len(s.entries) {
		return h, 0
	}
	e := s.entries.at(uint32(h))
	switch rare := s.rare.at(e.rare); {
	case rare.twin != 0 && s.labels.At(e.labels).Flags.Has(record.Row|record.Echo):
		return rare.twin, s.entries.at(uint32(rare.twin)).trace
	case rare.movedTo != 0:
		return h, rare.movedTo
	}
	return h, e.trace
}

// Locate returns the position of each handle's span, or -1 where the trace has
// none, in one pass. See Snapshot.Locate for handles that have changed meaning.
func (t Trace) Locate(handles ...Handle) []int {
	positions := make([]int, len(handles))
	wanted := make(map[Handle]int, len(handles))
	var sieve [1 << 10]uint64 // spares most nodes the map look-up
	for _, h := range handles {
		shown, _ := t.snapshot.resolve(h)
		wanted[shown] = -1
		sieve[shown>>6%1024] |= 1 << (shown % 64)
	}
	missing := len(wanted)
	for position := 0; position < len(t.tree.nodes) && missing > 0; position++ {
		if h := t.tree.nodes[position].handle; sieve[h>>6%1024]&(1<<(h%64)) != 0 {
			if _, ok := wanted[h]; ok {
				wanted[h] = position
				missing--
			}
		}
	}
	for i, h := range handles {
		shown, home := t.snapshot.resolve(h)
		switch position := wanted[shown]; {
		case position >= 0 && h&parentOfTag != 0:
			positions[i] = int(t.tree.nodes[position].parent)
		case position < 0 && h&rootOfTag != 0 && t.snapshot.treeOf(home) == t.tree:
			positions[i] = 0
		default:
			positions[i] = position
		}
	}
	return positions
}

// PositionsOf returns where each span of an earlier snapshot of the trace is now, or -1.
func (t Trace) PositionsOf(earlier Trace) []int32 {
	positions := make([]int32, earlier.Len())
	same := 0
	for ; same < min(earlier.Len(), t.Len()) && earlier.Span(same).Handle() == t.Span(same).Handle(); same++ {
		positions[same] = int32(same)
	}
	rest := make([]Handle, earlier.Len()-same)
	for i := range rest {
		rest[i] = earlier.Span(same + i).Handle()
	}
	for i, position := range t.Locate(rest...) {
		positions[same+i] = int32(position)
	}
	return positions
}
