package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Ref names a span that was upserted.
type Ref struct {
	Trace record.Symbol
	ID    record.ID
}

// Withdraw takes back records of a file that have turned out to be no spans. A span
// stays if another file has it too, or if its call is shared with another record.
func (s *Store) Withdraw(file uint32, refs []Ref) {
	s.calls.catchUp()
	gone := map[uint32]map[Handle]bool{} // by trace
	for _, ref := range refs {
		ti := s.byID.of(ref.Trace)
		position, found := s.find(s.traces.at(ti), ref.ID)
		if !found {
			continue
		}
		h := s.traces.at(ti).members[position]
		call := s.rare.at(s.entry(h).rare).call
		if !s.readOnlyFrom(h, file) || len(s.calls.claims[call]) > 0 {
			continue
		}
		if delete(s.calls.first, call); gone[ti] == nil {
			gone[ti] = map[Handle]bool{}
		}
		gone[ti][h] = true
	}
	for ti, handles := range gone {
		t := s.traces.at(ti)
		t.members = slices.DeleteFunc(t.members, func(h Handle) bool { return handles[h] })
		s.held -= len(handles)
		s.reindex(ti)
	}
}
