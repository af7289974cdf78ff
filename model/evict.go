package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// dropBatches says that a full store drops a twentieth of its limit at a time.
const dropBatches = 20

// makeRoom drops the oldest finished traces, if the options allow it, and keeps only their
// totals. It reports whether there is room for another span.
func (s *Store) makeRoom() bool {
	isOutOfHandles := s.entries.Len() >= rootOfTag-1
	if !s.options.DropOldest || isOutOfHandles {
		return false
	}
	s.Snapshot() // to bring the trees and their totals up to date
	s.trees = slices.Clone(s.trees)
	s.lastSnapshot = nil

	target := s.options.SpanLimit - max(s.options.SpanLimit/dropBatches, 1)
	for key := TraceKey(1); key < s.traces.Len() && s.spanCount > target; key++ {
		if !s.mayDrop(key) {
			continue
		}
		if t := s.trees[key]; t != nil {
			s.dropped.Add(&t.totals)
			t.countDoubts(&s.inputDoubts)
		}
		for _, shown := range s.appendSubAgents([]TraceKey{key}) {
			s.dropTrace(shown)
		}
	}
	s.forgetDroppedOffers()
	s.entries.Compact()
	return s.spanCount < s.options.SpanLimit
}

// mayDrop reports whether a trace is finished, and no other trace shows any part of it.
func (s *Store) mayDrop(key TraceKey) bool {
	t := s.trees[key]
	mayGrow := key == s.lastTrace || t != nil && t.running
	isSubAgent := s.parentTrace(key) != 0
	showsElsewhere := func(h Handle) bool { return s.shownIn(h) != key }
	return !mayGrow && !isSubAgent && !slices.ContainsFunc(s.trace(key).members, showsElsewhere)
}

// dropTrace drops the members of a trace, and the records of other traces that were joined to it.
func (s *Store) dropTrace(key TraceKey) {
	t := s.trace(key)
	for _, h := range t.members {
		s.dropEntry(h)
	}
	for h := range t.readLinks().joined {
		if s.entry(h).trace != key {
			s.dropJoined(h)
		}
	}
	for _, run := range t.readLinks().runs {
		s.ledger.tracesOfRun[run] = without(s.ledger.tracesOfRun[run], key)
	}
	if s.keyByID.get(t.id) == key {
		s.keyByID.set(t.id, 0)
	}
	*t = storedTrace{changed: t.changed}
	s.trees[key] = nil
}

// dropJoined drops one record from a trace that stays.
func (s *Store) dropJoined(h Handle) {
	e := s.entry(h)
	s.removeMembers(e.trace, func(member Handle) bool { return member == h })
	if s.flags(e).Has(record.LedgerRow) {
		s.trace(e.trace).rows--
	}
	s.dropEntry(h)
}

func (s *Store) dropEntry(h Handle) {
	s.responses.forget(s.rareOf(s.entry(h)).call)
	s.entries.Discard(h)
	s.spanCount--
}

// forgetDroppedOffers keeps a later sub-agent from being hung under a span that was dropped.
func (s *Store) forgetDroppedOffers() {
	isDropped := func(h Handle) bool { return len(s.trace(s.entry(h).trace).members) == 0 }
	for key, offers := range s.subAgents.offers {
		s.subAgents.offers[key] = slices.DeleteFunc(offers, isDropped)
	}
}
