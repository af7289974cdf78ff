package model

// shownIn returns the trace where a record shows, or where its call is counted.
func (s *Store) shownIn(h Handle) uint32 {
	switch rare := s.rare.at(s.entry(h).rare); {
	case rare.twin != 0:
		return s.entry(rare.twin).trace
	case rare.movedTo != 0:
		return rare.movedTo
	}
	return s.entry(h).trace
}

// place says where a record's call is counted: at twin, else in the trace
// movedTo, else where the record is.
func (s *Store) place(h, twin Handle, movedTo uint32) {
	if rare := s.rare.at(s.entry(h).rare); rare.twin == twin && rare.movedTo == movedTo {
		return
	}
	before := s.shownIn(h)
	delete(s.traces.at(before).linked().guests, h)
	rare := s.editRare(h)
	rare.twin, rare.movedTo = twin, movedTo
	after := s.shownIn(h)
	if twin != 0 || movedTo != 0 {
		links := s.traces.at(after).linked()
		if links.guests == nil {
			links.guests = map[Handle]struct{}{}
		}
		links.guests[h] = struct{}{}
	}
	s.touch(before)
	s.touch(after)
	s.touch(s.entry(h).trace)
}
