package model

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// AsStored yields the spans of a trace as the records that were stored, with the scope that they
// inherit. Unlike a Restatement, it leaves a sub-agent in a trace of its own, and ties it to its
// starter by a key. So these records merge with the originals, whichever of those are read too.
func (t Trace) AsStored() iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		for span := range t.Spans() {
			if span.Handle().isStored() && !yield(span.asStored()) {
				return
			}
		}
	}
}

func (s Span) asStored() record.Record {
	e := s.entry()
	r := s.snapshot.unpack(e, s.snapshot.rareAt(s.tree, s.position, e), s.storedTraceID())
	r.Scope = s.Scope()
	r.Measures = s.Measures()
	if parent, ok := s.Parent(); ok && parent.started(s) {
		r.SpawnedBy = parent.starterKey()
	}
	for child := range s.Children() {
		if s.started(child) {
			r.Spawns = s.starterKey()
		}
	}
	return r
}

// started reports whether a child is the top of a sub-agent's trace.
func (s Span) started(child Span) bool {
	return s.Handle().isStored() && child.Handle().isStored() && s.entry().trace != child.entry().trace
}

func (s Span) starterKey() record.Key {
	return record.KeyOf(s.snapshot.symbols.Text(s.storedTraceID()), s.snapshot.symbols.IDText(s.entry().id))
}

// traceID is the id of a stored trace.
type traceID struct {
	key TraceKey
	id  record.Symbol
}

// storedTraceID is the id of the trace that the span was read in, which for a sub-agent's is not its tree's.
func (s Span) storedTraceID() record.Symbol {
	ids := s.snapshot.subAgentIDs
	index, isSubAgent := slices.BinarySearchFunc(ids, s.entry().trace, func(t traceID, key TraceKey) int { return cmp.Compare(t.key, key) })
	if isSubAgent {
		return ids[index].id
	}
	return s.tree.id
}
