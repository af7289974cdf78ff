package model

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Snapshot derives what has changed since the last one, and returns the store as it stands.
// With nothing changed, it returns that last one again. Its passes are, in order:
//
//  1. Join, across traces. A join marks as changed the traces that it affects.
//     a. Equal rows of files that are no copies are counted again (joinequalrows.go), and
//     a redacted copy gives way to its original (joinredacted.go).
//     b. Records with the same response id become one call (joinresponses.go), and so do
//     a proxied call and the program's own span of it (joinproxied.go).
//     c. Sub-agents' traces are hung under the spans that started them (joinsubagents.go).
//     d. A ledger's rows are matched with spans, first by run, then the rest (joinrows.go).
//     e. Each score is listed under the trace that shows its subject (joinscores.go).
//  2. Link each changed trace, with its sub-agents, on every core (link.go).
//     a. Each record is hidden or given a parent, which may be a stand-in (linkparents.go).
//     b. Records with no place become steps under the root (linksteps.go).
//     c. Siblings are sorted, cycles are cut, and the spans are laid out (linkorder.go).
//  3. Derive what follows from the shape of that tree (derive.go).
//     a. From the top: a span is filled in by the records joined to it, and inherits its scope.
//     b. If spans may repeat each other, their roles are settled (deriveroles.go).
//     c. From the bottom: a call gets its price, and a stand-in its times.
//     d. The totals are summed (derivetotals.go).
//     e. The scores are put at their spans (linkscores.go).
//  4. Freeze the entries, and list the trees.
func (s *Store) Snapshot() *Snapshot {
	if s.lastSnapshot != nil && len(s.changed) == 0 {
		return s.lastSnapshot
	}
	s.unlistMoved()
	count.Joins{
		EqualRows:      s.separateEqualRows,
		RedactedCopies: s.joinRedactedCopies,
		SameResponse:   s.joinSameResponses,
		ProxiedCalls:   s.joinProxiedCalls,
		SubAgents:      s.joinSubAgents,
		RunRows:        s.joinRunRows,
		LooseRows:      s.joinLooseRows,
	}.Run()
	s.joinScores()
	s.linkChanged()
	s.lastSnapshot = s.freeze()
	return s.lastSnapshot
}

// linkBatch is how many traces a goroutine takes at a time.
const linkBatch = 256

// linkChanged builds the trees of the changed traces, on every core.
func (s *Store) linkChanged() {
	// A sub-agent's spans show in the tree of the trace that started it.
	for _, key := range s.changed {
		s.markChanged(s.outermost(key))
	}
	trees := make([]*tree, s.traces.Len())
	copy(trees, s.trees)

	var taken atomic.Int64
	nextBatch := func() []TraceKey {
		end := int(taken.Add(linkBatch))
		return s.changed[min(end-linkBatch, len(s.changed)):min(end, len(s.changed))]
	}
	workers := min(parallel.Cores(), len(s.changed)/linkBatch+1)
	parallel.Run(workers, func(int) {
		l := s.newLinker()
		l.inBulk = len(s.changed) > linkBatch
		for batch := nextBatch(); len(batch) > 0; batch = nextBatch() {
			l.linkAll(batch, trees)
		}
	})

	for _, key := range s.changed {
		s.trace(key).changed = false
	}
	s.changed = s.changed[:0]
	s.trees = trees
}

func (s *Store) freeze() *Snapshot {
	if s.options.Live {
		s.symbols.IndexIDs()
	}
	snapshot := &Snapshot{
		view:    view{s.tables, s.entries.Freeze(), s.rare.Freeze(), s.measures.Freeze()},
		options: s.options,
		tariffs: &s.tariffs,
		byKey:   s.trees,
		trees:   make([]*tree, 0, len(s.trees)),
		logOnly: map[record.Symbol]*tree{},
		dropped: s.dropped,
		totals:  s.dropped,
	}
	snapshot.inputDoubts = slices.Clone(s.inputDoubts)
	for _, raised := range s.redacted.doubts {
		snapshot.inputDoubts.Add(raised)
	}
	snapshot.sessionTitles = maps.Clone(s.sessionTitles)
	for key, t := range s.trees {
		if t == nil {
			continue
		}
		if t.key != TraceKey(key) {
			snapshot.subAgentIDs = append(snapshot.subAgentIDs, traceID{TraceKey(key), s.trace(TraceKey(key)).id})
			continue
		}
		if len(t.nodes) == 0 {
			snapshot.logOnly[t.id] = t
			continue
		}
		snapshot.trees = append(snapshot.trees, t)
		snapshot.totals.Add(&t.totals)
	}
	snapshot.doubtTracedTwice()
	snapshot.doubtAbsentSubjects(len(s.scores.all))
	return snapshot
}
