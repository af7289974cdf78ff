package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// dropped accounts for the traces that made way for newer ones.
type dropped struct {
	totals  Totals
	byChunk map[uint32]int // entries dropped from each chunk that is still held
}

// makeRoom drops the oldest finished traces, a twentieth of the limit at a time,
// and reports whether there is room now.
func (s *Store) makeRoom() bool {
	if !s.options.DropOldest || s.entries.count >= uint32(rootOfTag)-1 {
		return false
	}
	s.Snapshot()
	s.trees, s.last = slices.Clone(s.trees), nil
	target := s.options.SpanLimit - max(s.options.SpanLimit/20, 1)
	for ti := uint32(1); ti < s.traces.count && s.held > target; ti++ {
		t := s.trees[ti]
		if ti == s.current || s.parentTrace(ti) != 0 || t != nil && t.running || s.hasRecordsElsewhere(ti) {
			continue
		}
		if t != nil {
			s.dropped.totals.Add(&t.totals)
		}
		for _, member := range s.family(nil, ti) {
			s.drop(member)
		}
	}
	s.forgetDropped()
	return s.held < s.options.SpanLimit
}

// hasRecordsElsewhere reports whether a trace that is still held shows, or is
// filled in by, a record of this one.
func (s *Store) hasRecordsElsewhere(ti uint32) bool {
	return slices.ContainsFunc(s.traces.at(ti).members, func(h Handle) bool { return s.shownIn(h) != ti })
}

func (s *Store) drop(ti uint32) {
	t := s.traces.at(ti)
	gone := t.members
	if t.links != nil {
		for h := range t.links.guests {
			if home := s.entry(h).trace; home != ti {
				s.removeMember(home, h)
				gone = append(gone, h)
			}
		}
		for _, run := range t.links.runs {
			s.ledger.runs[run] = slices.DeleteFunc(s.ledger.runs[run], func(other uint32) bool { return other == ti })
		}
	}
	if s.dropped.byChunk == nil {
		s.dropped.byChunk = map[uint32]int{}
	}
	for _, h := range gone {
		key := s.rare.at(s.entry(h).rare).call
		delete(s.calls.first, key)
		delete(s.calls.claims, key)
		s.dropped.byChunk[uint32(h)>>versionedBits]++
	}
	s.held -= len(gone)
	if s.byID.of(t.id) == ti {
		s.byID.set(t.id, 0)
	}
	*t, s.trees[ti] = trace{dirty: t.dirty}, nil
}

func (s *Store) removeMember(ti uint32, h Handle) {
	t := s.traces.at(ti)
	t.members = slices.DeleteFunc(t.members, func(member Handle) bool { return member == h })
	if s.flags(s.entry(h)).Has(record.Row) {
		t.rows--
	}
	s.reindex(ti)
}

// reindex is for a trace that has lost members.
func (s *Store) reindex(ti uint32) {
	t := s.traces.at(ti)
	t.linked().index = nil
	s.indexNewest(t)
	s.touch(ti)
}

// forgetDropped lets go of full chunks that hold nothing any more.
func (s *Store) forgetDropped() {
	for key, offers := range s.spawns.offers {
		s.spawns.offers[key] = slices.DeleteFunc(offers, func(h Handle) bool { return len(s.traces.at(s.entry(h).trace).members) == 0 })
	}
	for chunk, gone := range s.dropped.byChunk {
		if gone == versionedSize {
			s.entries.chunks[chunk] = emptyChunk
			delete(s.dropped.byChunk, chunk)
		}
	}
}

var emptyChunk = new([versionedSize]entry)
