package model

import "github.com/tracewalk/tracewalk/model/record"

// Move takes a span out of one trace and puts it in another, which lacks its id. The first
// trace lists it until the next snapshot, so that many moves cost one pass over that list.
func (s *Store) Move(from record.Symbol, id record.ID, to record.Symbol) {
	source := s.keyByID.get(from)
	h := s.find(source, id)
	if h == 0 {
		return
	}
	target := s.findOrAddTrace(to)
	if _, lostSpans := s.movedFrom[target]; lostSpans {
		s.unlistMoved() // it may be coming back
	}
	s.movedFrom[source] = struct{}{}
	s.reopenResponse(h)
	e := s.entries.Edit(h)
	e.trace = target
	s.addMember(target, h, s.flags(e))
	s.markChanged(target)
}

// unlistMoved takes moved spans off the lists of their old traces, with the records joined to them.
func (s *Store) unlistMoved() {
	for _, key := range sortedKeys(s.movedFrom) {
		s.removeMembers(key, func(h Handle) bool { return s.entry(h).trace != key })
		joined := s.trace(key).readLinks().joined
		for h := range joined {
			if s.shownIn(h) != key {
				delete(joined, h)
				s.setJoin(h, 0, 0) // the joins decide again, since its trace has changed
			}
		}
	}
	s.movedFrom = emptied(s.movedFrom)
}
