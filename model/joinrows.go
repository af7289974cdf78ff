package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// ledgerIndex finds the spans that the rows of a token CSV could belong to. A row is a
// member of the trace that is named after its run.
type ledgerIndex struct {
	hasRows, hasSpans bool
	// tracesOfRun lists the traces whose spans name a run, apart from the one named after it.
	tracesOfRun map[record.Symbol][]TraceKey
}

func newLedgerIndex() ledgerIndex { return ledgerIndex{tracesOfRun: map[record.Symbol][]TraceKey{}} }

func (x *ledgerIndex) hasWork() bool { return x.hasRows && x.hasSpans }

func (s *Store) indexForLedger(key TraceKey, r *record.Record, isNew bool) {
	if r.Flags.Has(record.LedgerRow) {
		s.ledger.hasRows = true
		if isNew {
			s.trace(key).rows++
		}
		return
	}
	s.ledger.hasSpans = true
	if r.Run == 0 || r.Run == r.Trace || s.namesRun(key, r.Run) {
		return
	}
	links := s.trace(key).editLinks()
	links.runs = append(links.runs, r.Run)
	s.ledger.tracesOfRun[r.Run] = append(s.ledger.tracesOfRun[r.Run], key)
}

// namesRun reports whether a trace is known to name a run. A run may have any number of
// traces and a trace any number of runs, so it searches a short list or the shorter one.
func (s *Store) namesRun(key TraceKey, run record.Symbol) bool {
	runs := s.trace(key).readLinks().runs
	if len(runs) <= maxScanned || len(runs) <= len(s.ledger.tracesOfRun[run]) {
		return slices.Contains(runs, run)
	}
	return slices.Contains(s.ledger.tracesOfRun[run], key)
}

// joinRunRows matches rows with spans afresh, in every run that has both and has changed.
func (s *Store) joinRunRows() {
	if !s.ledger.hasWork() {
		return
	}
	changedRuns := map[TraceKey]struct{}{}
	for _, key := range s.changed {
		changedRuns[key] = struct{}{}
		for _, run := range s.trace(key).readLinks().runs {
			changedRuns[s.keyByID.get(run)] = struct{}{}
		}
	}
	l := s.newLinker()
	l.spansOnly = true
	for _, key := range sortedKeys(changedRuns) {
		if run := s.trace(key); run.rows > 0 && s.runHasSpans(run) {
			s.joinRowsOf(key, l)
		}
	}
}

func (s *Store) runHasSpans(run *storedTrace) bool {
	isSpan := func(h Handle) bool { return !s.flags(s.entry(h)).Has(record.LedgerRow | record.Attachment) }
	return len(s.ledger.tracesOfRun[run.id]) > 0 || slices.ContainsFunc(run.members, isSpan)
}

// joinRowsOf matches the rows of one run. It first links the run's traces without any rows,
// to learn which spans are calls and whose they are.
func (s *Store) joinRowsOf(runKey TraceKey, l *linker) {
	run := s.trace(runKey)
	var spans []count.Candidate
	var traces []count.Timed[count.TraceKey]
	for _, key := range slices.Concat([]TraceKey{runKey}, s.ledger.tracesOfRun[run.id]) {
		if t := l.link(key); t != nil {
			spans = s.appendRunSpans(spans, t, run.id)
			traces = append(traces, count.Timed[count.TraceKey]{Key: count.TraceKey(key), Interval: t.bounds})
		}
	}
	rows := s.appendRows(nil, run)
	count.MatchRunRows(rows, spans)

	timeline := count.NewTimeline(traces)
	for _, row := range rows {
		var movedTo TraceKey
		if nearest := TraceKey(count.TraceOfUnmatchedRow(row, timeline)); row.Match == 0 && nearest != runKey {
			movedTo = nearest
		}
		s.setJoin(Handle(row.Handle), Handle(row.Match), movedTo)
	}
}

// appendRunSpans appends the spans of a tree that could have spent a row of a run.
func (s *Store) appendRunSpans(spans []count.Candidate, t *tree, run record.Symbol) []count.Candidate {
	for position, n := range t.nodes {
		if !n.handle.isStored() {
			continue
		}
		scope := s.scope(n.scope, t.id)
		labels := s.labels.At(s.entry(n.handle).labels)
		span := count.RunSpan{
			Kind: labels.Kind, Flags: labels.Flags, Run: scope.Run,
			IsCall: n.marks.has(markCall), HasChildren: t.hasChildren(int32(position)),
		}
		if span.MaySpendRowOf(run) {
			candidate := s.candidate(n.handle)
			candidate.Agent = scope.Agent
			candidate.IsCall = span.IsCall
			spans = append(spans, candidate)
		}
	}
	return spans
}

// joinLooseRows matches the rows of the runs that no span names.
func (s *Store) joinLooseRows() {
	if !s.ledger.hasWork() {
		return
	}
	var rows []count.Candidate
	var withoutRows []*storedTrace
	for key := TraceKey(1); key < s.traces.Len(); key++ {
		switch t := s.trace(key); {
		case t.rows == 0:
			withoutRows = append(withoutRows, t)
		case !s.runHasSpans(t):
			rows = s.appendRows(rows, t)
		}
	}
	if len(rows) == 0 {
		return
	}
	// A span that names a run can only match a row that names none.
	anyRowLacksRun := slices.ContainsFunc(rows, func(row count.Candidate) bool { return !row.NamesRun })
	var spans []count.Candidate
	for _, t := range withoutRows {
		spans = s.appendLooseSpans(spans, t, anyRowLacksRun)
	}
	count.MatchLooseRows(rows, spans)
	for _, row := range rows {
		s.setJoin(Handle(row.Handle), Handle(row.Match), 0)
	}
}

// appendLooseSpans appends the spans of a trace that could have spent a loose row. It leaves
// out those that name a run, unless evenWithRun is set.
func (s *Store) appendLooseSpans(spans []count.Candidate, t *storedTrace, evenWithRun bool) []count.Candidate {
	for _, h := range t.members {
		e := s.entry(h)
		if !count.MaySpendLooseRow(e.usage, s.rareOf(e).countedAt != 0) {
			continue
		}
		span := s.candidate(h)
		span.NamesRun = span.NamesRun || len(t.readLinks().runs) > 0
		if evenWithRun || !span.NamesRun {
			spans = append(spans, span)
		}
	}
	return spans
}

func (s *Store) appendRows(rows []count.Candidate, t *storedTrace) []count.Candidate {
	for _, h := range t.members {
		if s.flags(s.entry(h)).Has(record.LedgerRow) {
			rows = append(rows, s.candidate(h))
		}
	}
	return rows
}

// candidate describes a row or a span by what it says itself, without what it inherits.
func (s *Store) candidate(h Handle) count.Candidate {
	e := s.entry(h)
	labels := s.labels.At(e.labels)
	scope := s.scopes.At(e.scope)
	return count.Candidate{
		Handle: count.Handle(h), End: e.interval(labels.Flags).End,
		Input: e.usage.Input, Output: e.usage.Output,
		Agent: scope.Agent, Model: labels.Model, RequestModel: labels.RequestModel,
		NamesRun: scope.Run != 0,
	}
}
