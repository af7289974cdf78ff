package model

import (
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// This file is the store's side of stage 2 in count/order.go: what becomes of a record whose
// trace already has its id.

// findCopy returns the span that r is a copy or a part of, or 0. It changes the ID of a
// record that only looks like one.
func (s *Store) findCopy(key TraceKey, r *record.Record) Handle {
	h := s.find(key, r.ID)
	switch {
	case h == 0:
		return 0
	case r.Flags.Has(record.Anonymous):
		seenInFile := func() bool { return s.wasReadFrom(h, r.Origin.File) }
		if s.repeats.Renumber(r, count.TraceKey(key), seenInFile) {
			count.DoubtRepeat(r, s.symbols)
			return s.find(key, r.ID)
		}
		return h
	case r.IDIsChecked, r.Flags.Has(record.Archived): // its id was checked when its log was read
		return h
	}
	s.separateLoggedCalls(h, r)
	if e := s.entry(h); e.id == r.ID && (r.Flags | s.flags(e)).Has(record.LoggedCall) {
		return h // a log line is no other span, whatever it says
	}
	return s.findNamesake(key, r)
}

// separateLoggedCalls makes r a call below the span h, if it is one of several log lines there.
func (s *Store) separateLoggedCalls(h Handle, r *record.Record) {
	stored := s.record(h)
	stored.Origin = s.newestOrigin(h)
	span, firstCall := s.loggedCalls.Add(&stored, r, s.symbols)
	if span == nil {
		return
	}
	s.replace(h, span)
	s.Upsert(firstCall)
}

// replace puts a record in the place of all that is stored of a span, but for its origins.
func (s *Store) replace(h Handle, r *record.Record) {
	s.reopenResponse(h)
	rare := s.editRare(h)
	rare.cost = 0
	rare.call = 0
	rare.measures = 0
	s.pack(h, s.entries.Edit(h), r)
}

// findNamesake returns the span with r's id that r does not contradict. If there is none, it
// gives r an id of its own and returns 0.
func (s *Store) findNamesake(key TraceKey, r *record.Record) Handle {
	recorded := r.ID
	find := func(id record.ID) (record.Record, bool) {
		h := s.find(key, id)
		return s.record(h), h != 0
	}
	r.ID = count.NamesakeID(r, s.trace(key).readLinks().namesakes[recorded], find, s.symbols)
	h := s.find(key, r.ID)
	if h != 0 {
		count.DoubtUpdate(new(s.record(h)), r, s.symbols)
	} else if r.ID != recorded {
		s.addNamesake(key, recorded, r.ID)
	}
	return h
}

func (s *Store) addNamesake(key TraceKey, recorded, madeUp record.ID) {
	links := s.trace(key).editLinks()
	if links.namesakes == nil {
		links.namesakes = map[record.ID][]record.ID{}
	}
	links.namesakes[recorded] = append(links.namesakes[recorded], madeUp)
}

// parentsAmongNamesakes returns a chooser for each id that several spans of a trace were recorded with.
func (s *Store) parentsAmongNamesakes(key TraceKey) map[record.ID]count.Parents {
	madeUp := s.trace(key).readLinks().namesakes
	if len(madeUp) == 0 {
		return nil
	}
	parents := make(map[record.ID]count.Parents, len(madeUp))
	for recorded, ids := range madeUp {
		var namesakes []count.Namesake
		for _, id := range append([]record.ID{recorded}, ids...) {
			if h := s.find(key, id); h != 0 {
				e := s.entry(h)
				namesakes = append(namesakes, count.Namesake{ID: id, Time: e.interval(s.flags(e)), File: s.fileOfBlock[e.block]})
			}
		}
		parents[recorded] = count.NewParents(namesakes)
	}
	return parents
}
