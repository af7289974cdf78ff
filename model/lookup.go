package model

import "github.com/tracewalk/tracewalk/model/record"

// Lookup returns what the store has of a span, with the Origin of its newest part.
func (s *Store) Lookup(trace record.Symbol, id record.ID) (record.Record, bool) {
	h := s.find(s.keyByID.get(trace), id)
	if h == 0 {
		return record.Record{}, false
	}
	stored := s.record(h)
	stored.Origin = s.newestOrigin(h)
	return stored, true
}

// SeenInFile reports whether a file has given any part of a span.
func (s *Store) SeenInFile(trace record.Symbol, id record.ID, file uint32) bool {
	h := s.find(s.keyByID.get(trace), id)
	return h != 0 && s.wasReadFrom(h, file)
}
