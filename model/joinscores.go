package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// A score may come before or after what it rates, and that may move to another trace. So
// scores are kept apart from spans, and each snapshot looks for their subjects again.

// scoreIndex has every score that was read.
type scoreIndex struct {
	all        []*storedScore // in order of arrival
	byIdentity map[record.Key]*storedScore
	textBytes  int64
	// searched is how many entries have been searched for the subjects that no index finds.
	searched Handle
}

// storedScore is a score with where its subject was last found.
type storedScore struct {
	*record.Score // never changed, since trees share it
	span          Handle
	trace         TraceKey // 0 while its subject is absent
	// found is the first entry with the span id, run or session that the score names.
	found Handle
}

// AddScore adds a score, unless it has been read before. A later version replaces an earlier one.
func (s *Store) AddScore(score record.Score) {
	x := &s.scores
	identity := score.Identity(s.symbols)
	stored := x.byIdentity[identity]
	switch {
	case stored == nil:
		if x.byIdentity == nil {
			x.byIdentity = map[record.Key]*storedScore{}
		}
		stored = &storedScore{Score: &score}
		x.byIdentity[identity] = stored
		x.all = append(x.all, stored)
		x.textBytes += int64(len(score.Name) + len(score.Label) + len(score.Comment))
		x.searched = 0
	case score.Time < stored.Time || score == *stored.Score:
		return
	default:
		stored.Score = &score
		s.markScored(stored.trace)
	}
	s.lastSnapshot = nil
}

// ScoreCount is the number of different scores that have been read.
func (s *Store) ScoreCount() int { return len(s.scores.all) }

func (s *Store) markScored(key TraceKey) {
	if key != 0 {
		s.markChanged(key)
	}
}

// joinScores lists each score under the trace that shows its subject.
func (s *Store) joinScores() {
	s.responses.catchUp()
	s.searchForSubjects()
	for _, score := range s.scores.all {
		span, trace := s.subjectOf(score)
		if span == score.span && trace == score.trace {
			continue
		}
		if trace != score.trace {
			s.moveScore(score, trace)
		}
		score.span = span
		s.markScored(trace)
	}
}

func (s *Store) moveScore(score *storedScore, to TraceKey) {
	if from := score.trace; from != 0 {
		links := s.trace(from).editLinks()
		links.scores = slices.DeleteFunc(links.scores, func(other *storedScore) bool { return other == score })
		s.markChanged(from)
	}
	if to != 0 {
		links := s.trace(to).editLinks()
		links.scores = append(links.scores, score)
	}
	score.trace = to
}

// subjectOf returns the span that a score rates, if any, and the trace that shows it.
func (s *Store) subjectOf(score *storedScore) (Handle, TraceKey) {
	of := score.Subject
	key := s.keyByID.get(of.Trace)
	span := score.found
	if key != 0 && of.Span != 0 {
		span = s.find(key, of.Span)
	}
	// A judge that runs in a trace of its own names the call that it rates by its response id.
	if call := s.responses.first[of.Call]; call != 0 && s.rareOf(s.entry(span)).call != of.Call {
		span = call
		if counted := s.rareOf(s.entry(call)).countedAt; counted != 0 {
			span = counted
		}
	}
	if span != 0 {
		return s.placeOf(span)
	}
	// The rows of a ledger's run may all show in the trace whose spans they match.
	if t := s.trace(key); t.rows > 0 && int(t.rows) == len(t.members) {
		_, key = s.placeOf(t.members[0])
	}
	return 0, key
}

// placeOf returns the span that shows a record, and its trace.
func (s *Store) placeOf(h Handle) (Handle, TraceKey) {
	e := s.entry(h)
	switch rare := s.rareOf(e); {
	case rare.countedAt != 0 && count.MergesIntoMatch(s.flags(e)):
		return rare.countedAt, s.entry(rare.countedAt).trace
	case rare.movedTo != 0:
		return h, rare.movedTo
	}
	return h, e.trace
}

// searchForSubjects makes one pass over the entries for the scores that name no known trace,
// but a span, a run or a session.
func (s *Store) searchForSubjects() {
	bySpan := map[record.ID][]*storedScore{}
	byScope := map[record.Symbol][]*storedScore{}
	for _, score := range s.scores.all {
		switch of := score.Subject; {
		case score.found != 0 || s.keyByID.get(of.Trace) != 0:
		case of.Trace == 0 && of.Span != 0:
			bySpan[of.Span] = append(bySpan[of.Span], score)
		case of.Trace != 0:
			byScope[of.Trace] = append(byScope[of.Trace], score)
		case of.Session != 0:
			byScope[of.Session] = append(byScope[of.Session], score)
		}
	}
	if len(bySpan) == 0 && len(byScope) == 0 {
		return
	}
	for h := max(s.scores.searched, 1); h < s.entries.Len(); h++ {
		e := s.entry(h)
		scope := s.scopes.At(e.scope)
		for _, score := range slices.Concat(bySpan[e.id], byScope[scope.Run], byScope[scope.Session]) {
			score.found = h
			if named := score.Subject.Span; named != 0 && s.find(e.trace, named) != 0 {
				score.found = s.find(e.trace, named)
			}
		}
		delete(bySpan, e.id)
		delete(byScope, scope.Run)
		delete(byScope, scope.Session)
	}
	s.scores.searched = s.entries.Len()
}

var absentSubject = record.Doubt{
	Kind:    record.Incomplete,
	Figures: record.OnScores,
	Text:    "{score names a trace or span that is|scores name traces or spans that are} not in the input, and cannot be counted",
}

// doubtAbsentSubjects raises a doubt about those of the store's scores that no trace has taken.
func (s *Snapshot) doubtAbsentSubjects(stored int) {
	absent := stored
	for i := 0; i < len(s.trees) && absent > 0; i++ {
		absent -= s.trees[i].scoresTaken
	}
	s.hasScores = absent < stored
	if absent > 0 {
		s.inputDoubts.Add(record.RaisedDoubt{Doubt: absentSubject, Count: absent})
	}
}

// moveScores keeps the scores of what is kept, and the newer half of those that await their subjects.
func (m *mover) moveScores() {
	all := m.old.scores.all
	for i, score := range all {
		isWaiting := m.Before.treeOf(score.trace) == nil
		isKept := m.Key(score.trace) != 0 && (score.span == 0 || m.kept.has(score.span))
		switch {
		case isWaiting && i < len(all)/2:
			m.next.inputDoubts.Add(record.RaisedDoubt{Doubt: absentSubject, Count: 1})
		case isWaiting || isKept:
			m.held.AddAll(score.Subject)
			m.next.AddScore(*score.Score)
		}
	}
}
