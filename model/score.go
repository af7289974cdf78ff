package model

import (
	"iter"
	"slices"
	"sort"

	"github.com/tracewalk/tracewalk/model/record"
)

// Score is one score of a trace in a snapshot. It is a small value: copy it freely.
type Score struct {
	trace Trace
	index int
}

func (s Score) placed() *placedScore { return &s.trace.tree.scores[s.index] }

// Unmasked returns the score as it was recorded, to test it against what the user typed.
func (s Score) Unmasked() Score { return Score{s.trace.Masked(nil), s.index} }

// Record returns the score's name, value and comment, as far as the snapshot's mask allows.
func (s Score) Record() record.Score { return s.trace.snapshot.mask.Score(*s.placed().Score) }

// Key is the score's name as filters and rules spell it after "score.".
func (s Score) Key() string { return s.trace.snapshot.mask.Text(s.placed().key) }

// Value is that of record.Score.
func (s Score) Value() (float64, bool) { return s.placed().Value() }

// Fails is that of record.Score.
func (s Score) Fails() bool { return s.placed().fails }

// Index is the score's place among those of its trace.
func (s Score) Index() int { return s.index }

// Span returns the span that shows the score. For a score of the whole trace, that is the first root.
func (s Score) Span() Span { return s.trace.Span(int(s.placed().position)) }

// OfTrace reports whether the score rates the whole trace.
func (s Score) OfTrace() bool { return s.placed().ofTrace }

// Covers returns the positions [from, to) of the spans whose work the score rates: its span
// and all below, or the whole trace.
func (s Score) Covers() (from, to int) {
	if s.OfTrace() {
		return 0, s.trace.Len()
	}
	return s.Span().Position(), s.Span().SubtreeEnd()
}

// Identity names the score in every snapshot, also after its value has been changed.
func (s Score) Identity() record.Key { return s.placed().Identity(s.trace.snapshot.symbols) }

// HasScores reports whether any trace has a score.
func (s *Snapshot) HasScores() bool { return s.hasScores }

// ScoreCount is the number of scores of the trace and its spans.
func (t Trace) ScoreCount() int { return len(t.tree.scores) }

// HasComments reports whether any score of the trace has a comment.
func (t Trace) HasComments() bool {
	return slices.ContainsFunc(t.tree.scores, func(score placedScore) bool { return score.Comment != "" })
}

// Score returns the score with an Index.
func (t Trace) Score(index int) Score { return Score{t, index} }

// Scores yields the scores of the trace and its spans, by position and then by name.
func (t Trace) Scores() iter.Seq[Score] { return t.scoresBetween(0, t.Len()) }

// Scores yields the scores that show at the span, by name.
func (s Span) Scores() iter.Seq[Score] { return s.Trace().scoresBetween(s.Position(), s.Position()+1) }

// HasScores reports whether any score shows at the span.
func (s Span) HasScores() bool {
	scores := s.tree.scores
	first := s.tree.firstScoreFrom(s.Position())
	return first < len(scores) && scores[first].position == s.position
}

// FailsScore reports whether a score that shows at the span fails.
func (s Span) FailsScore() bool {
	for score := range s.Scores() {
		if score.Fails() {
			return true
		}
	}
	return false
}

func (t Trace) scoresBetween(from, to int) iter.Seq[Score] {
	return func(yield func(Score) bool) {
		scores := t.tree.scores
		for i := t.tree.firstScoreFrom(from); i < len(scores) && int(scores[i].position) < to; i++ {
			if !yield(Score{t, i}) {
				return
			}
		}
	}
}

// firstScoreFrom returns the index of the first score at or after a position.
func (t *tree) firstScoreFrom(position int) int {
	return sort.Search(len(t.scores), func(i int) bool { return int(t.scores[i].position) >= position })
}
