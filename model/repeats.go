package model

import "github.com/tracewalk/tracewalk/model/record"

// repeat names the identical anonymous records of one file.
type repeat struct {
	file, trace uint32
	id          record.ID
}

func (s *Store) noteFile(origin record.Origin) {
	for int(origin.Block) >= len(s.fileOfBlock) {
		s.fileOfBlock = append(s.fileOfBlock, 0)
	}
	s.fileOfBlock[origin.Block] = origin.File
}

// findRepeat gives the nth identical record of a file the same ID as the nth
// such record of any other file.
func (s *Store) findRepeat(ti uint32, r *record.Record, position int) (int, bool) {
	t := s.traces.at(ti)
	if !s.readFrom(t.members[position], r.Origin.File) {
		return position, true
	}
	key := repeat{r.Origin.File, ti, r.ID}
	if latest, ok := s.repeats[key]; ok {
		r.ID = latest
	}
	r.ID = r.ID.Next()
	s.repeats[key] = r.ID
	return s.find(t, r.ID)
}

func (s *Store) readFrom(h Handle, file uint32) bool {
	e := s.entry(h)
	for link := s.rare.at(e.rare).origins; link != 0; link = s.origins.At(link).older {
		if s.fileOfBlock[s.origins.At(link).block] == file {
			return true
		}
	}
	return s.fileOfBlock[e.block] == file
}

func (s *Store) readOnlyFrom(h Handle, file uint32) bool {
	e := s.entry(h)
	for link := s.rare.at(e.rare).origins; link != 0; link = s.origins.At(link).older {
		if s.fileOfBlock[s.origins.At(link).block] != file {
			return false
		}
	}
	return s.fileOfBlock[e.block] == file
}
