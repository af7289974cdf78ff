package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
)

// notFound is the position of a span that a trace does not have.
const notFound = -1

// Locate returns the span of a handle from this or an earlier snapshot. For a
// row that has since been matched, that is the span which spent it; for a
// placeholder, the parent that has come. It takes time in proportion to the
// span's trace: use LocateAll or Trace.Locate for many handles.
func (s *Snapshot) Locate(h Handle) (Span, bool) {
	spans := s.LocateAll([]Handle{h})
	if len(spans) == 0 {
		return Span{}, false
	}
	return spans[0], true
}

// LocateAll is Locate for many handles, in one pass over each of their traces. It
// keeps their order, and leaves out those that have no span.
func (s *Snapshot) LocateAll(handles []Handle) []Span {
	indexesByTree := map[*tree][]int{}
	for i, h := range handles {
		_, key := s.resolve(h)
		if t := s.treeOf(key); t != nil {
			indexesByTree[t] = append(indexesByTree[t], i)
		}
	}
	spans := make([]Span, len(handles))
	for t, indexes := range indexesByTree {
		trace := Trace{s, t}
		wanted := make([]Handle, len(indexes))
		for j, i := range indexes {
			wanted[j] = handles[i]
		}
		for j, position := range trace.Locate(wanted...) {
			if position != notFound {
				spans[indexes[j]] = trace.Span(position)
			}
		}
	}
	return slices.DeleteFunc(spans, func(span Span) bool { return span.tree == nil })
}

// resolve returns the handle to look for in place of h, and the trace to look in. For the
// stand-in of a parent, that is the handle of the child.
func (s *Snapshot) resolve(h Handle) (Handle, TraceKey) {
	if h&rootOfTag != 0 {
		return h, TraceKey(h &^ rootOfTag)
	}
	h &^= parentOfTag
	if !s.entries.Reaches(h) {
		return h, 0
	}
	e := s.entries.At(h)
	switch rare := s.rare.At(e.rareIndex()); {
	case rare.countedAt != 0 && count.MergesIntoMatch(s.flags(e)):
		return rare.countedAt, s.entries.At(rare.countedAt).trace
	case rare.movedTo != 0:
		return h, rare.movedTo
	}
	return h, e.trace
}

// Locate returns the position of each handle's span, or -1 where the trace has
// none, in one pass. See Snapshot.Locate for handles that have changed meaning.
func (t Trace) Locate(handles ...Handle) []int {
	found := make(map[Handle]int, len(handles))
	for _, h := range handles {
		shown, _ := t.snapshot.resolve(h)
		found[shown] = notFound
	}
	t.tree.findPositions(found)

	positions := make([]int, len(handles))
	for i, h := range handles {
		shown, key := t.snapshot.resolve(h)
		position := found[shown]
		switch {
		case position != notFound && h&parentOfTag != 0:
			position = int(t.tree.nodes[position].parent)
		case position == notFound && h&rootOfTag != 0 && t.snapshot.treeOf(key) == t.tree:
			position = 0 // the true root has come
		}
		positions[i] = position
	}
	return positions
}

// findPositions sets the position of each handle in wanted that the tree has.
func (t *tree) findPositions(wanted map[Handle]int) {
	// The explorer does this at each update of a trace that may have a million spans, so
	// most of them are ruled out by their low bits, without a look in the map.
	var mayBeWanted [1 << 13]bool
	for h := range wanted {
		mayBeWanted[h%Handle(len(mayBeWanted))] = true
	}
	missing := len(wanted)
	for position := 0; position < len(t.nodes) && missing > 0; position++ {
		h := t.nodes[position].handle
		if !mayBeWanted[h%Handle(len(mayBeWanted))] {
			continue
		}
		if _, isWanted := wanted[h]; isWanted {
			wanted[h] = position
			missing--
		}
	}
}

// PositionsOf returns where each span of an earlier snapshot of the trace is now, or -1.
func (t Trace) PositionsOf(earlier Trace) []int32 {
	positions := make([]int32, earlier.Len())
	// A trace mostly grows at its end, which leaves the spans before that where they were.
	unmoved := 0
	for unmoved < min(earlier.Len(), t.Len()) && earlier.Span(unmoved).Handle() == t.Span(unmoved).Handle() {
		positions[unmoved] = int32(unmoved)
		unmoved++
	}
	rest := make([]Handle, earlier.Len()-unmoved)
	for i := range rest {
		rest[i] = earlier.Span(unmoved + i).Handle()
	}
	for i, position := range t.Locate(rest...) {
		positions[unmoved+i] = int32(position)
	}
	return positions
}

// Newest returns the trace that ended last.
func (s *Snapshot) Newest() (newest Trace, found bool) {
	for trace := range s.Traces() {
		if !found || trace.End() >= newest.End() {
			newest = trace
			found = true
		}
	}
	return newest, found
}
