package model

import "github.com/tracewalk/tracewalk/model/record"

// Held returns what the store has of the span with r's trace and id, with the Origin of
// its newest part. Again says that r's own file has given that span before.
func (s *Store) Held(r *record.Record) (held record.Record, found, again bool) {
	t := s.traces.at(s.byID.of(r.Trace))
	position, found := s.find(t, r.ID)
	if !found {
		return record.Record{}, false, false
	}
	h := t.members[position]
	e := s.entry(h)
	newest := originLink{block: e.block, index: e.index}
	if link := s.rare.at(e.rare).origins; link != 0 {
		newest = *s.origins.At(link)
	}
	held = s.record(h)
	held.Origin = record.Origin{File: s.fileOfBlock[newest.block], Block: newest.block, Index: newest.index}
	return held, true, s.readFrom(h, r.Origin.File)
}
