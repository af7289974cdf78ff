package model

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/record"
)

// Restatement gives the spans of a trace as records that, stored on their own, make
// the same tree with the same totals. What the store worked out from other traces
// (joined rows, repeated calls, sub-agents) is part of them.
type Restatement struct {
	trace  Trace
	newIDs map[int32]record.ID // by position, where a span's own id would not be unique
	// hidesTrace says that the trace's id is a hash of private text, and renamesTrace that a
	// copy has another id for it, for that reason or any other.
	hidesTrace, renamesTrace bool
}

// Restate returns the trace's Restatement.
func (t Trace) Restate() Restatement {
	// An id is only unique within the trace that it was recorded in. Stand-ins and the spans
	// of other traces may need a new one.
	var others []Span
	r := Restatement{trace: t}
	for span := range t.Spans() {
		r.hidesTrace = r.hidesTrace || t.snapshot.mask.HidesTrace(span.Labels().Flags)
		if !span.hasIDOfOwnTrace() {
			others = append(others, span)
		}
	}
	isLoneStandIn := len(others) == 1 && !others[0].Handle().isStored()
	if len(others) > 0 && !isLoneStandIn {
		r.newIDs = t.uniqueIDs(others)
	}
	r.renamesTrace = r.hidesTrace || t.ID() != t.Masked(nil).ID()
	return r
}

func (s Span) hasIDOfOwnTrace() bool {
	e := s.entry()
	return e.trace == s.tree.key && e.id != 0
}

// uniqueIDs returns a new id for each of others whose own is missing or taken.
func (t Trace) uniqueIDs(others []Span) map[int32]record.ID {
	taken := make(map[record.ID]bool, t.Len())
	for span := range t.Spans() {
		if span.hasIDOfOwnTrace() {
			taken[span.id()] = true
		}
	}
	newIDs := map[int32]record.ID{}
	for _, span := range others {
		id := span.id()
		for id == 0 || taken[id] {
			id = (id + record.ID(span.position)).Next()
			newIDs[span.position] = id
		}
		taken[id] = true
	}
	return newIDs
}

func (r Restatement) id(span Span) record.ID {
	id := cmp.Or(r.newIDs[span.position], span.id())
	if r.hidesID(span) {
		return id.Keyed()
	}
	return id
}

// hidesID reports whether the snapshot's mask hides something that a span's id was made from.
func (r Restatement) hidesID(s Span) bool {
	if !s.Handle().isStored() {
		return r.hidesTrace && !s.IsPlaceholder() // a group's id is made from that of its trace
	}
	snapshot := s.snapshot
	e := snapshot.entries.At(s.Handle())
	if !snapshot.flags(e).Has(record.Anonymous | record.HashedID) {
		return false
	}
	stored := snapshot.unpack(e, snapshot.rare.At(e.rareIndex()), s.tree.id)
	return snapshot.mask.HidesID(snapshot.symbols, &stored)
}

// Record returns the span at a position. There is none for a missing root, which
// its children imply.
func (r Restatement) Record(position int) (record.Record, bool) {
	span := r.trace.Span(position)
	parent, hasParent := span.Parent()
	if span.IsPlaceholder() && !hasParent {
		return record.Record{}, false
	}
	e := span.entry()
	restated := span.snapshot.unpack(e, span.snapshot.rareAt(span.tree, span.position, e), span.tree.id)
	restated.Call = span.snapshot.mask.Call(&restated)
	restated.ID = r.id(span)
	restated.Parent = 0
	if hasParent {
		restated.Parent = r.id(parent)
	} else if span.CycleCut() {
		restated.Parent = e.parent // so that the cycle is found again
	}
	restated.Kind = span.Kind()
	restated.Scope = span.Scope()
	restated.Measures = span.Measures()
	if times := span.times(); times.Time() != 0 {
		restated.Start = times.Start
		restated.End = times.End
		restated.Flags &^= record.DurationOnly
	}
	span.restateFlags(&restated)
	hidesID := r.hidesID(span)
	if hidesID {
		restated.Flags &^= record.HashedID
	}
	if hidesID || r.renamesTrace || hasParent && r.hidesID(parent) {
		restated.Flags |= record.KeyedID
	}
	if r.hidesTrace {
		restated.Flags |= record.HashedTrace // for whoever writes the trace's id
	}
	return restated, true
}

// restateFlags replaces the flags that ask for a join or a place by ones that give the result.
func (s Span) restateFlags(r *record.Record) {
	isRow := r.Flags.Has(record.LedgerRow)
	r.Flags &^= record.Anonymous | record.LedgerRow | record.Attachment | record.ZipkinServerSide | record.LoggedCall | record.HashesText
	if !s.Handle().isStored() {
		r.Flags |= record.Synthetic
		return
	}
	stored := s.snapshot.entries.At(s.Handle())
	if stored.trace != s.tree.key && !isRow {
		r.Flags |= record.InlinedSubAgent
	}
	isCountedElsewhere := s.snapshot.rare.At(stored.rareIndex()).countedAt != 0
	// A repeat with no tokens is an inner call, which the copy's own tree shows again.
	repeatsTokens := s.IsRepeat() && r.Usage.Tokens() > 0
	if s.IsWrapper() || isCountedElsewhere || repeatsTokens {
		r.Flags |= record.CountedElsewhere
		r.Call = 0
	}
}

// Arrival orders spans as their records were read. A stand-in goes with a child.
func (s Span) Arrival() uint32 {
	for s.Handle()&rootOfTag != 0 {
		s.position++
	}
	return uint32(s.Handle() &^ handleTags)
}

// BlockOf returns the block of the input that the span with this Arrival was first read from.
func (s *Snapshot) BlockOf(arrival uint32) uint32 { return s.entries.At(Handle(arrival)).block }
