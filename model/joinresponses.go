package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// responseIndex finds the records that give the same response id, which is Record.Call.
type responseIndex struct {
	first   map[record.Key]Handle
	several map[record.Key][]Handle // only the ids that more than one record gives
	changed map[record.Key]struct{} // those of them to decide again

	// waiting has the records that the maps still lack. Between the blocks of a load the maps
	// fall out of the processor's cache, so it is several times quicker to add these together.
	waiting []responseAt
}

// responseAt says that a span has given a response id.
type responseAt struct {
	id   record.Key
	span Handle
}

func newResponseIndex() responseIndex {
	return responseIndex{several: map[record.Key][]Handle{}, changed: map[record.Key]struct{}{}}
}

// add is called whenever a record with a response id is stored or changes. The maps have it
// after the next catchUp.
func (x *responseIndex) add(id record.Key, h Handle) {
	response := responseAt{id, h}
	if last := len(x.waiting) - 1; last >= 0 && x.waiting[last] == response {
		return
	}
	if len(x.waiting) == cap(x.waiting) {
		x.waiting = slices.Grow(x.waiting, len(x.waiting)+1) // append's small steps would leave much garbage
	}
	x.waiting = append(x.waiting, response)
}

// catchUp must be called before the maps are read.
func (x *responseIndex) catchUp() {
	if len(x.first) == 0 {
		x.first = make(map[record.Key]Handle, len(x.waiting))
	}
	for _, response := range x.waiting {
		x.insert(response.id, response.span)
	}
	x.waiting = nil
}

func (x *responseIndex) insert(id record.Key, h Handle) {
	first, known := x.first[id]
	if !known {
		x.first[id] = h
		return
	}
	handles := x.several[id]
	isAlone := len(handles) == 0 && first == h
	if isAlone || len(handles) > count.MaxClaims {
		return
	}
	handles = appendNew(handles, first)
	x.several[id] = appendNew(handles, h)
	x.changed[id] = struct{}{}
}

func (x *responseIndex) forget(id record.Key) {
	delete(x.first, id)
	delete(x.several, id)
}

// joinSameResponses decides where each call is counted that several records report.
func (s *Store) joinSameResponses() {
	s.responses.catchUp()
	var claims []count.Claim
	for id := range s.responses.changed {
		claims = claims[:0]
		for _, h := range s.responses.several[id] {
			e := s.entry(h)
			if s.rareOf(e).call != id {
				continue // a later part of the span gave another id
			}
			if s.givesWay(h) {
				continue
			}
			labels := s.labels.At(e.labels)
			claims = append(claims, count.Claim{
				Labels: *labels, Handle: count.Handle(h), Trace: count.TraceKey(e.trace), ModelName: s.symbols.Text(labels.Model),
				Usage: e.usage, Time: e.interval(labels.Flags),
			})
		}
		count.SettleClaims(claims, s.areNested)
		for _, claim := range claims {
			s.setJoin(Handle(claim.Handle), Handle(claim.CountedAt), 0)
		}
	}
	clear(s.responses.changed)
}

// areNested reports whether one of two spans of a trace may be below the other.
func (s *Store) areNested(a, b count.Handle) bool {
	first := s.entry(Handle(a))
	second := s.entry(Handle(b))
	return first.parent != second.parent && (s.mayBeBelow(first, second) || s.mayBeBelow(second, first))
}

// mayBeBelow is true too if the search gives up, in a very deep tree or a cycle.
func (s *Store) mayBeBelow(inner, outer *entry) bool {
	const maxLevels = 256
	for range maxLevels {
		if inner.parent == 0 || inner.parent == outer.id {
			return inner.parent != 0
		}
		inner = s.entry(s.find(outer.trace, inner.parent))
	}
	return true
}

// reopenResponse has the next snapshot decide again on the response id of a span that is about to change.
func (s *Store) reopenResponse(h Handle) {
	id := s.rareOf(s.entry(h)).call
	if id == 0 {
		return
	}
	s.responses.catchUp()
	if len(s.responses.several[id]) > 0 {
		s.responses.changed[id] = struct{}{}
		s.setJoin(h, 0, 0)
	}
}
