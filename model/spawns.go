package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// spawnIndex pairs sub-agents' traces with the spans that started them.
type spawnIndex struct {
	offers    map[record.Key][]Handle
	seekers   map[record.Key][]uint32
	unsettled map[uint32]struct{}
}

func (x *spawnIndex) note(t *trace, ti uint32, h Handle, r *record.Record) {
	if x.offers == nil {
		*x = spawnIndex{map[record.Key][]Handle{}, map[record.Key][]uint32{}, map[uint32]struct{}{}}
	}
	if key := r.Spawns; key != 0 {
		x.offers[key] = appendNew(x.offers[key], h)
		for _, seeker := range x.seekers[key] {
			x.unsettled[seeker] = struct{}{}
		}
	}
	if key := r.SpawnedBy; key != 0 && !slices.Contains(t.linked().seeks, key) {
		t.links.seeks = append(t.links.seeks, key)
		x.seekers[key] = append(x.seekers[key], ti)
		x.unsettled[ti] = struct{}{}
	}
}

func (s *Store) settleSpawns() {
	for _, ti := range sortedKeys(s.spawns.unsettled) {
		links := s.traces.at(ti).linked()
		host := s.bestOffer(ti)
		if host == links.host {
			continue
		}
		if links.host != 0 {
			before := s.entry(links.host).trace
			parent := s.traces.at(before).links
			parent.grafts = slices.DeleteFunc(parent.grafts, func(graft uint32) bool { return graft == ti })
			s.touch(before)
		}
		if links.host = host; host != 0 {
			parent := s.traces.at(s.entry(host).trace).linked()
			parent.grafts = append(parent.grafts, ti)
		}
		s.touch(ti)
	}
	clear(s.spawns.unsettled)
}

// bestOffer returns the span that started a trace. Of several with the same key,
// that is the last to begin before the trace did.
func (s *Store) bestOffer(ti uint32) (best Handle) {
	t := s.traces.at(ti)
	if len(t.members) == 0 {
		return 0
	}
	began := s.entry(t.members[0]).start
	for _, key := range t.links.seeks {
		for _, h := range s.spawns.offers[key] {
			if s.descends(s.entry(h).trace, ti) {
				continue
			}
			start := s.entry(h).start
			if best == 0 || start <= began && (start > s.entry(best).start || s.entry(best).start > began) {
				best = h
			}
		}
		if best != 0 {
			break
		}
	}
	return best
}

// parentTrace returns the trace that ti hangs in, or 0.
func (s *Store) parentTrace(ti uint32) uint32 {
	if links := s.traces.at(ti).links; links != nil {
		return s.entry(links.host).trace
	}
	return 0
}

func (s *Store) descends(ti, ancestor uint32) bool {
	for ti != 0 && ti != ancestor {
		ti = s.parentTrace(ti)
	}
	return ti == ancestor
}

// outermost returns the trace whose tree shows the members of ti.
func (s *Store) outermost(ti uint32) uint32 {
	for parent := s.parentTrace(ti); parent != 0; parent = s.parentTrace(ti) {
		ti = parent
	}
	return ti
}

// family lists ti and the traces that hang in it, parents first.
func (s *Store) family(into []uint32, ti uint32) []uint32 {
	into = append(into[:0], ti)
	for i := 0; i < len(into); i++ {
		if links := s.traces.at(into[i]).links; links != nil {
			into = append(into, links.grafts...)
		}
	}
	return into
}
