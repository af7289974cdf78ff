package model

import "github.com/tracewalk/tracewalk/model/record"

// Held is Lookup and SeenInFile in one call.
func (s *Store) Held(r *record.Record) (stored record.Record, found, seenInFile bool) {
	stored, found = s.Lookup(r.Trace, r.ID)
	return stored, found, found && s.SeenInFile(r.Trace, r.ID, r.Origin.File)
}
