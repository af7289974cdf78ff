package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// ledger is what the store needs to match the rows of a token CSV with the
// spans that spent them. A row is a member of the trace named after its run.
type ledger struct {
	hasRows, hasSpans bool
	runs              map[record.Symbol][]uint32 // the traces, not named after it, whose spans name a run
}

func (l *ledger) note(t *trace, ti uint32, r *record.Record, isNew bool) {
	if r.Flags.Has(record.Row) {
		if l.hasRows = true; isNew {
			t.rows++
		}
		return
	}
	l.hasSpans = true
	if r.Run == 0 || r.Run == r.Trace || l.names(t, ti, r.Run) {
		return
	}
	if l.runs == nil {
		l.runs = map[record.Symbol][]uint32{}
	}
	t.links.runs = append(t.links.runs, r.Run)
	l.runs[r.Run] = append(l.runs[r.Run], ti)
}

// names reports whether a trace is known to name a run. A run may have any number of
// traces and a trace any number of runs, so it searches the shorter list.
func (l *ledger) names(t *trace, ti uint32, run record.Symbol) bool {
	if runs := t.linked().runs; len(runs) <= scanLimit || len(runs) <= len(l.runs[run]) {
		return slices.Contains(runs, run)
	}
	return slices.Contains(l.runs[run], ti)
}

// side is a row, or a span that a row could belong to.
type side struct {
	handle       Handle
	in, out      uint32
	agent, model record.Symbol
	end          int64
	isCall       bool
	match        Handle
}

func (s *Store) sideOf(h Handle) side {
	e := s.entry(h)
	labels := s.labels.At(e.labels)
	_, end := e.times(labels.Flags)
	return side{handle: h, in: e.usage.Input, out: e.usage.Output, agent: s.scopes.At(e.scope).Agent, model: labels.Model, end: end}
}

// settleRows matches rows afresh in every run that has changed.
func (s *Store) settleRows() {
	if !s.ledger.hasRows || !s.ledger.hasSpans {
		return
	}
	changed := map[uint32]struct{}{}
	for _, ti := range s.dirty {
		changed[ti] = struct{}{}
		if links := s.traces.at(ti).links; links != nil {
			for _, run := range links.runs {
				changed[s.byID.of(run)] = struct{}{}
			}
		}
	}
	l := linker{store: s, unjoined: true}
	for _, ti := range sortedKeys(changed) {
		if s.traces.at(ti).rows > 0 && s.runHasSpans(ti) {
			s.settleRun(&l, ti)
		}
	}
	s.settleLooseRows()
}

func (s *Store) runHasSpans(ti uint32) bool {
	t := s.traces.at(ti)
	return len(s.ledger.runs[t.id]) > 0 || slices.ContainsFunc(t.members, func(h Handle) bool {
		return !s.flags(s.entry(h)).Has(record.Row | record.Attachment)
	})
}

func (s *Store) rowsOf(into []side, t *trace) []side {
	for _, h := range t.members {
		if s.flags(s.entry(h)).Has(record.Row) {
			into = append(into, s.sideOf(h))
		}
	}
	return into
}

func (s *Store) settleRun(l *linker, ti uint32) {
	run := s.traces.at(ti)
	var spans []side
	var trees []*tree
	for _, home := range append([]uint32{ti}, s.ledger.runs[run.id]...) {
		if t := l.link(home); t != nil {
			trees = append(trees, t)
			spans = s.spenders(spans, t, run.id)
		}
	}
	rows := s.rowsOf(nil, run)
	matchRun(rows, spans)
	trees = inSequence(trees)
	for _, row := range rows {
		var movedTo uint32
		if row.match == 0 && len(trees) > 0 {
			if nearest := nearestTree(trees, row.end); nearest != ti {
				movedTo = nearest
			}
		}
		s.place(row.handle, row.match, movedTo)
	}
}

// spenders appends the spans of a run that could have spent a row's tokens.
func (s *Store) spenders(into []side, t *tree, run record.Symbol) []side {
	for i := range t.nodes {
		n := &t.nodes[i]
		if !n.handle.stored() {
			continue
		}
		scope, labels := s.scope(n.scope, t.id), s.labels.At(s.entry(n.handle).labels)
		isCall := n.role.has(roleCall)
		isStep := labels.Kind == record.KindNone && int(n.end) == i+1 && !labels.Flags.Has(record.Synthetic)
		if (isCall || isStep) && (scope.Run == run || scope.Run == 0) {
			span := s.sideOf(n.handle)
			span.agent, span.isCall = scope.Agent, isCall
			into = append(into, span)
		}
	}
	return into
}

// inSequence orders trees by time. It leaves out those that lie within an earlier one,
// so that their ends are in order too.
func inSequence(trees []*tree) []*tree {
	slices.SortStableFunc(trees, func(a, b *tree) int { return cmp.Compare(a.start, b.start) })
	kept := trees[:0]
	for _, t := range trees {
		if len(kept) == 0 || t.end > kept[len(kept)-1].end {
			kept = append(kept, t)
		}
	}
	return kept
}

// nearestTree returns the home of the tree that is closest to a time, of some inSequence.
func nearestTree(trees []*tree, at int64) uint32 {
	i, _ := slices.BinarySearchFunc(trees, at, func(t *tree, at int64) int { return cmp.Compare(t.end, at) })
	if i == len(trees) || i > 0 && at-trees[i-1].end <= trees[i].start-at {
		i--
	}
	return trees[i].home
}

// settleLooseRows matches the rows whose run no span names with spans that name
// no run. Rows with no run may belong to any span.
func (s *Store) settleLooseRows() {
	var rows, spans []side
	var plain []*trace
	anyRun := false
	for ti := uint32(1); ti < s.traces.count; ti++ {
		switch t := s.traces.at(ti); {
		case t.rows == 0:
			plain = append(plain, t)
		case !s.runHasSpans(ti):
			rows = s.rowsOf(rows, t)
			anyRun = anyRun || s.scopes.At(s.entry(t.members[0]).scope).Run == 0
		}
	}
	if len(rows) == 0 {
		return
	}
	hasRun := map[Handle]bool{}
	for _, t := range plain {
		for _, h := range t.members {
			e := s.entry(h)
			named := s.scopes.At(e.scope).Run != 0 || t.links != nil && len(t.links.runs) > 0
			if e.usage.Tokens() > 0 && s.rare.at(e.rare).twin == 0 && (anyRun || !named) {
				spans = append(spans, s.sideOf(h))
				if named {
					hasRun[h] = true
				}
			}
		}
	}
	pair(rows, spans, byCounts, func(row, span *side) bool {
		return s.sameModel(row, span) && endsTogether(row, span) &&
			(!hasRun[span.handle] || s.scopes.At(s.entry(row.handle).scope).Run == 0)
	})
	for _, row := range rows {
		s.place(row.handle, row.match, 0)
	}
}

// sameModel also accepts the name that a span asked for, which is the one that
// a ledger tends to hold.
func (s *Store) sameModel(row, span *side) bool {
	return agree(row.model, span.model) || row.model == s.labels.At(s.entry(span.handle).labels).RequestModel
}

func sortedKeys[K cmp.Ordered](set map[K]struct{}) []K { return slices.Sorted(maps.Keys(set)) }
