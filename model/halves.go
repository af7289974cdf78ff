package model

import "github.com/tracewalk/tracewalk/model/record"

// parentAmongHalves returns a span's parent in a trace where some ids are Shared.
func (s *Store) parentAmongHalves(t *trace, e *entry) record.ID {
	if s.flags(e).Has(record.Shared) {
		if _, found := s.find(t, e.id.ServerSideID()); found {
			return e.id.ServerSideID()
		}
	}
	if server, found := s.find(t, e.parent.ServerSideID()); found && e.parent != 0 && s.flags(s.entry(t.members[server])).Has(record.Shared) {
		return e.parent.ServerSideID()
	}
	return e.parent
}
