package model

import "github.com/tracewalk/tracewalk/model/record"

// Lookup returns what the store has of a span, with the Origin of its newest part.
func (s *Store) Lookup(trace record.Symbol, id record.ID) (record.Record, bool) {
	h, found := s.handleOf(trace, id)
	if !found {
		return record.Record{}, false
	}
	e := s.entry(h)
	newest := originLink{block: e.block, index: e.index}
	if link := s.rare.at(e.rare).origins; link != 0 {
		newest = *s.origins.At(link)
	}
	stored := s.record(h)
	stored.Origin = record.Origin{File: s.fileOfBlock[newest.block], Block: newest.block, Index: newest.index}
	return stored, true
}

// SeenInFile reports whether a file has given any part of a span.
func (s *Store) SeenInFile(trace record.Symbol, id record.ID, file uint32) bool {
	h, found := s.handleOf(trace, id)
	return found && s.readFrom(h, file)
}

func (s *Store) handleOf(trace record.Symbol, id record.ID) (Handle, bool) {
	t := s.traces.at(s.byID.of(trace))
	position, found := s.find(t, id)
	if !found {
		return 0, false
	}
	return t.members[position], true
}
