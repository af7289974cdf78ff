package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// redactedIndex is about the redacted copies whose spans have other ids than their originals.
type redactedIndex struct {
	files     map[uint32]bool // those with a KeyedID span
	givingWay map[uint32]bool // those of them whose KeyedID spans other files have too
	doubts    record.Doubts
}

// joinRedactedCopies decides again which copies give way, since either file may have grown.
func (s *Store) joinRedactedCopies() {
	x := &s.redacted
	if len(x.files) == 0 || !s.hasSeveralFiles() {
		return
	}
	copies := count.NewRedactedCopies(s.symbols, x.files)
	var keyed []Handle
	for key := TraceKey(1); key < s.traces.Len(); key++ {
		members := s.trace(key).members
		isHashed := slices.ContainsFunc(members, func(h Handle) bool { return s.flags(s.entry(h)).Has(record.HashedTrace) })
		for _, h := range members {
			r := s.record(h)
			if isHashed {
				r.Flags |= record.HashedTrace
			}
			if r.Flags.Has(record.KeyedID) {
				keyed = append(keyed, h)
			}
			s.addToCopies(copies, h, &r)
		}
	}
	before := x.givingWay
	x.givingWay, x.doubts = copies.Settle()
	for _, h := range keyed {
		if file := s.firstFile(h); before[file] != x.givingWay[file] {
			s.reopenResponse(h)
			s.markChanged(s.entry(h).trace)
		}
	}
}

func (s *Store) addToCopies(copies *count.RedactedCopies, h Handle, r *record.Record) {
	first := s.firstFile(h)
	copies.Add(r, first)
	if s.wasReadOnlyFrom(h, first) {
		return
	}
	for file := range s.redacted.files {
		if s.wasReadFrom(h, file) {
			copies.AddShared(r, file)
		}
	}
}

func (s *Store) firstFile(h Handle) uint32 { return s.fileOfBlock[s.entry(h).block] }

func (s *Store) hasSeveralFiles() bool {
	for block, file := range s.fileOfBlock {
		if block != 0 && !s.redacted.files[file] {
			return true
		}
	}
	return len(s.redacted.files) > 1
}

// givesWay reports whether a span is one of a redacted copy that is hidden beside its original.
func (s *Store) givesWay(h Handle) bool {
	return len(s.redacted.givingWay) > 0 && s.flags(s.entry(h)).Has(record.KeyedID) && s.redacted.givingWay[s.firstFile(h)]
}

// hideRedactedCopies hides the members that give way.
func (l *linker) hideRedactedCopies() {
	if len(l.store.redacted.givingWay) == 0 {
		return
	}
	for i, it := range l.items {
		if l.store.givesWay(it.handle) {
			l.items[i].parent = isHidden
		}
	}
}
