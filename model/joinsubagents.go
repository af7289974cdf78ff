package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// subAgentIndex pairs sub-agents' traces with the spans that started them.
type subAgentIndex struct {
	offers  map[record.Key][]Handle   // spans, by their Record.Spawns
	seekers map[record.Key][]TraceKey // traces, by their Record.SpawnedBy
	changed map[TraceKey]struct{}     // the seekers to decide again
}

func newSubAgentIndex() subAgentIndex {
	return subAgentIndex{map[record.Key][]Handle{}, map[record.Key][]TraceKey{}, map[TraceKey]struct{}{}}
}

func (s *Store) indexForSubAgents(key TraceKey, h Handle, r *record.Record) {
	index := &s.subAgents
	if r.Spawns != 0 {
		index.offers[r.Spawns] = appendNew(index.offers[r.Spawns], h)
		for _, seeker := range index.seekers[r.Spawns] {
			index.changed[seeker] = struct{}{}
		}
	}
	if r.SpawnedBy == 0 {
		return
	}
	if links := s.trace(key).editLinks(); !slices.Contains(links.starterKeys, r.SpawnedBy) {
		links.starterKeys = append(links.starterKeys, r.SpawnedBy)
		index.seekers[r.SpawnedBy] = append(index.seekers[r.SpawnedBy], key)
		index.changed[key] = struct{}{}
	}
}

// joinSubAgents hangs each sub-agent's trace under the span that started it.
func (s *Store) joinSubAgents() {
	for _, key := range sortedKeys(s.subAgents.changed) {
		s.setStarter(key, s.findStarter(key))
	}
	clear(s.subAgents.changed)
}

// findStarter returns the span that started a trace, or 0. The trace's first key that has
// an offer decides.
func (s *Store) findStarter(key TraceKey) Handle {
	t := s.trace(key)
	if len(t.members) == 0 {
		return 0
	}
	began := s.entry(t.members[0]).start
	for _, starterKey := range t.readLinks().starterKeys {
		handles := s.subAgents.offers[starterKey]
		offers := make([]count.Offer, len(handles))
		for i, h := range handles {
			e := s.entry(h)
			offers[i] = count.Offer{Handle: count.Handle(h), Start: e.start, InSubAgent: s.isWithin(e.trace, key)}
		}
		if starter := count.Starter(began, offers); starter != 0 {
			return Handle(starter)
		}
	}
	return 0
}

func (s *Store) setStarter(key TraceKey, starter Handle) {
	links := s.trace(key).editLinks()
	if links.starter == starter {
		return
	}
	if before := s.parentTrace(key); before != 0 {
		parent := s.trace(before).editLinks()
		parent.subAgents = without(parent.subAgents, key)
		s.markChanged(before)
	}
	links.starter = starter
	if after := s.parentTrace(key); after != 0 {
		parent := s.trace(after).editLinks()
		parent.subAgents = append(parent.subAgents, key)
	}
	s.markChanged(key)
}

// parentTrace returns the trace that started another as a sub-agent, or 0.
func (s *Store) parentTrace(key TraceKey) TraceKey {
	return s.entry(s.trace(key).readLinks().starter).trace
}

// isWithin reports whether inner is outer or one of its sub-agents, at any depth.
func (s *Store) isWithin(inner, outer TraceKey) bool {
	for inner != 0 && inner != outer {
		inner = s.parentTrace(inner)
	}
	return inner == outer
}

// outermost returns the trace whose tree shows the members of another.
func (s *Store) outermost(key TraceKey) TraceKey {
	for s.parentTrace(key) != 0 {
		key = s.parentTrace(key)
	}
	return key
}

// appendSubAgents appends the sub-agents of the traces in a list, at any depth, each after
// the trace that started it.
func (s *Store) appendSubAgents(keys []TraceKey) []TraceKey {
	for i := 0; i < len(keys); i++ {
		keys = append(keys, s.trace(keys[i]).readLinks().subAgents...)
	}
	return keys
}
