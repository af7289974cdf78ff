package model

import (
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/record"
)

// Snapshot derives what has changed since the last one, and returns the store
// as it stands. With nothing changed, it returns that last one again.
func (s *Store) Snapshot() *Snapshot {
	if s.last != nil && len(s.dirty) == 0 {
		return s.last
	}
	s.settleCalls()
	s.settleSpawns()
	s.settleRows()
	s.relink()
	if s.options.Live {
		s.symbols.IndexIDs()
	}

	snapshot := &Snapshot{
		view:    view{s.tables, s.entries.freeze(), s.rare.freeze()},
		options: s.options,
		tariffs: &s.tariffs,
		byHome:  s.trees,
		trees:   make([]*tree, 0, len(s.trees)),
		logOnly: map[record.Symbol]*tree{},
		dropped: s.dropped.totals,
		totals:  s.dropped.totals,
	}
	for ti, t := range s.trees {
		switch {
		case t == nil || int(t.home) != ti:
		case len(t.nodes) == 0:
			snapshot.logOnly[t.id] = t
		default:
			snapshot.trees = append(snapshot.trees, t)
			snapshot.totals.Add(&t.totals)
		}
	}
	s.last = snapshot
	return snapshot
}

func (s *Store) view() view { return view{s.tables, s.entries.chunks, s.rare.chunks} }

// linkBatch is how many traces a goroutine takes at a time.
const linkBatch = 256

// relink builds the trees of the changed traces, on every core.
func (s *Store) relink() {
	for i := 0; i < len(s.dirty); i++ {
		s.touch(s.outermost(s.dirty[i]))
	}
	trees := make([]*tree, s.traces.count)
	copy(trees, s.trees)

	var taken atomic.Int64
	work := func(int) {
		l := linker{store: s, inBulk: len(s.dirty) > slabSize}
		for {
			from := int(taken.Add(linkBatch)) - linkBatch
			if from >= len(s.dirty) {
				return
			}
			for _, ti := range s.dirty[from:min(from+linkBatch, len(s.dirty))] {
				if s.parentTrace(ti) != 0 {
					continue
				}
				t := l.link(ti)
				for _, member := range l.family {
					trees[member] = t
				}
			}
		}
	}
	parallel.Run(min(parallel.Cores(), len(s.dirty)/linkBatch+1), work)

	for _, ti := range s.dirty {
		s.traces.at(ti).dirty = false
	}
	s.trees, s.dirty = trees, s.dirty[:0]
}
