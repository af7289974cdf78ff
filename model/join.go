package model

// A join finds that a record belongs somewhere other than at its own place in its own
// trace. This file keeps that answer, in the record's rareParts and in the other trace's links.

// setJoin says where a record's call is counted: at the span countedAt, or else in the trace
// movedTo, or with both zero where the record is. It marks the traces that this changes.
func (s *Store) setJoin(h, countedAt Handle, movedTo TraceKey) {
	if rare := s.rareOf(s.entry(h)); rare.countedAt == countedAt && rare.movedTo == movedTo {
		return
	}
	before := s.shownIn(h)
	delete(s.trace(before).readLinks().joined, h)

	rare := s.editRare(h)
	rare.countedAt = countedAt
	rare.movedTo = movedTo

	after := s.shownIn(h)
	if countedAt != 0 || movedTo != 0 {
		links := s.trace(after).editLinks()
		if links.joined == nil {
			links.joined = map[Handle]struct{}{}
		}
		links.joined[h] = struct{}{}
	}
	s.markChanged(before)
	s.markChanged(after)
	s.markChanged(s.entry(h).trace)
}

// shownIn returns the trace where a record shows, or where its call is counted.
func (s *Store) shownIn(h Handle) TraceKey {
	e := s.entry(h)
	switch rare := s.rareOf(e); {
	case rare.countedAt != 0:
		return s.entry(rare.countedAt).trace
	case rare.movedTo != 0:
		return rare.movedTo
	}
	return e.trace
}
