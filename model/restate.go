package model

import "github.com/tracewalk/tracewalk/model/record"

// Restatement gives the spans of a trace as records that, stored on their own, make
// the same tree with the same totals. What the store worked out from other traces
// (joined rows, repeated calls, sub-agents) is part of them.
type Restatement struct {
	trace   Trace
	renamed map[int32]record.ID // by position
}

// Restate returns the trace's Restatement.
func (t Trace) Restate() Restatement {
	r := Restatement{trace: t}
	isOwn := func(span Span) bool { return span.entry().trace == t.tree.home && span.entry().id != 0 }
	var guests []int32
	for span := range t.Spans() {
		if !isOwn(span) {
			guests = append(guests, span.position)
		}
	}
	if len(guests) == 0 || len(guests) == 1 && !t.Span(int(guests[0])).Handle().stored() {
		return r
	}
	// An id is only unique within the trace that it was recorded in.
	taken := make(map[record.ID]bool, t.Len())
	for span := range t.Spans() {
		if isOwn(span) {
			taken[span.id()] = true
		}
	}
	for _, position := range guests {
		id := t.Span(int(position)).id()
		for id == 0 || taken[id] {
			if r.renamed == nil {
				r.renamed = map[int32]record.ID{}
			}
			id = (id + record.ID(position)).Next()
			r.renamed[position] = id
		}
		taken[id] = true
	}
	return r
}

func (r Restatement) id(span Span) record.ID {
	if id, ok := r.renamed[span.position]; ok {
		return id
	}
	return span.id()
}

// Record returns the span at a position. There is none for a missing root, which
// its children imply.
func (r Restatement) Record(position int) (record.Record, bool) {
	span := r.trace.Span(position)
	s, e := span.snapshot, span.entry()
	rare := s.rareOf(span.tree, span.position, e)
	object := s.unpack(e, rare, span.tree.id)
	object.Measures = span.Measures()
	object.ID, object.Parent, object.Kind, object.Scope = r.id(span), 0, span.Kind(), span.Scope()
	if parent, ok := span.Parent(); ok {
		object.Parent = r.id(parent)
	} else if span.IsPlaceholder() {
		return record.Record{}, false
	}
	if start, end := span.Start(), span.End(); start|end != 0 {
		object.Start, object.End, object.Flags = start, end, object.Flags&^record.DurationOnly
	}
	if span.Handle().stored() && e.trace != span.tree.home && !object.Flags.Has(record.Row) {
		object.Flags |= record.Inlined
	}
	object.Flags &^= record.Anonymous | record.Row | record.Attachment | record.Shared
	switch {
	case !span.Handle().stored():
		object.Flags |= record.Synthetic
	case span.IsWrapper(), s.rare.at(s.entries.at(uint32(span.Handle())).rare).twin != 0:
		object.Flags, object.Call = object.Flags|record.Repeat, 0
	}
	return object, true
}

// Arrival orders spans as their records were read. A stand-in goes with a child.
func (s Span) Arrival() uint32 {
	for s.Handle()&rootOfTag != 0 {
		s.position++
	}
	return uint32(s.Handle() &^ handleTags)
}

// BlockOf returns the block of the input that the span with this Arrival was first read from.
func (s *Snapshot) BlockOf(arrival uint32) uint32 { return s.entries.at(arrival).block }
