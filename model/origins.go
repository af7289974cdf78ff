package model

import "github.com/tracewalk/tracewalk/model/record"

// originLink is one of the places that a span was read from, after the first, which is in
// its entry. The links form a list that only grows at its head, so snapshots share it.
type originLink struct {
	block, index uint32
	older        uint32 // the next link, or 0
}

// rememberFile keeps which file an origin's block is from, which entries leave out.
func (s *Store) rememberFile(origin record.Origin) {
	if origin.Block != s.lastBlock {
		s.lastBlock = origin.Block
		s.fileOfBlock[origin.Block] = origin.File
	}
}

// addOrigin keeps where a further part of a span was read.
func (s *Store) addOrigin(h Handle, origin record.Origin) {
	if origin.Block == 0 {
		return
	}
	if s.entry(h).block == 0 {
		e := s.entries.Edit(h)
		e.block = origin.Block
		e.index = origin.Index
		return
	}
	rare := s.editRare(h)
	rare.origins = s.origins.Add(originLink{origin.Block, origin.Index, rare.origins})
}

func (s *Store) newestOrigin(h Handle) record.Origin {
	e := s.entry(h)
	newest := originLink{block: e.block, index: e.index}
	if link := s.rareOf(e).origins; link != 0 {
		newest = *s.origins.At(link)
	}
	return record.Origin{File: s.fileOfBlock[newest.block], Block: newest.block, Index: newest.index}
}

// anyFile reports whether a test holds for the file of any part of a span.
func (s *Store) anyFile(h Handle, test func(file uint32) bool) bool {
	e := s.entry(h)
	for link := s.rareOf(e).origins; link != 0; link = s.origins.At(link).older {
		if test(s.fileOfBlock[s.origins.At(link).block]) {
			return true
		}
	}
	return test(s.fileOfBlock[e.block])
}

func (s *Store) wasReadFrom(h Handle, file uint32) bool {
	return s.anyFile(h, func(other uint32) bool { return other == file })
}

func (s *Store) wasReadOnlyFrom(h Handle, file uint32) bool {
	return !s.anyFile(h, func(other uint32) bool { return other != file })
}
