package analysis

import (
	"iter"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Score returns the score of a finding whose Kind is FailedScore.
func (f Finding) Score() model.Score { return f.Span.Trace().Score(int(f.score)) }

// failedScores returns a finding for each score that fails.
func (c *clock) failedScores() (found []Finding) {
	for score := range c.trace.Scores() {
		if score.Fails() {
			found = append(found, Finding{Kind: FailedScore, Span: score.Span(), score: int32(score.Index())})
		}
	}
	return found
}

// ScoresFailingFirst yields the scores of a span: those that fail, and then the others.
func ScoresFailingFirst(span model.Span) iter.Seq[model.Score] {
	return func(yield func(model.Score) bool) {
		for _, fails := range [...]bool{true, false} {
			for score := range span.Scores() {
				if score.Fails() == fails && !yield(score) {
					return
				}
			}
		}
	}
}

// NamedScores sums up the scores of a trace that have one name.
type NamedScores struct {
	query.Summary
	Example model.Score // the first that fails, or else the first
}

// ScoresByName sums up a trace's scores, in order of their keys.
func ScoresByName(trace model.Trace) []NamedScores {
	tallies := query.Tallies{}
	examples := map[string]model.Score{}
	for score := range trace.Scores() {
		tallies.Of(score.Key()).AddScore(score)
		if example, isKnown := examples[score.Key()]; !isKnown || score.Fails() && !example.Fails() {
			examples[score.Key()] = score
		}
	}
	var named []NamedScores
	for _, key := range slices.Sorted(maps.Keys(tallies)) {
		named = append(named, NamedScores{Summary: tallies[key].Summary(), Example: examples[key]})
	}
	return named
}

// ScoreChange is one score on both sides of a Diff. A side that lacks it has a Count of 0.
type ScoreChange struct {
	Key           string // as in model.Score
	Before, After query.Summary
}

// Change is how far the score's average moved. It returns false unless both sides have one.
func (c ScoreChange) Change() (float64, bool) {
	return query.WithoutNoise(c.After.Mean - c.Before.Mean), c.Before.Valued > 0 && c.After.Valued > 0
}

// compareScores returns a change for each score of either side, by key.
func compareScores(before, after Side) []ScoreChange {
	earlier := before.scores()
	later := after.scores()
	both := maps.Clone(earlier)
	maps.Copy(both, later)
	var changes []ScoreChange
	for _, key := range slices.Sorted(maps.Keys(both)) {
		changes = append(changes, ScoreChange{Key: key, Before: earlier[key].Summary(), After: later[key].Summary()})
	}
	return changes
}

// scores tallies those that cover a span of the side.
func (s Side) scores() query.Tallies {
	tallies := query.Tallies{}
	for _, matches := range s.traces {
		for score := range matches.Scores() {
			if s.within.In(matches.Trace()).IsRatedBy(score) {
				tallies.Of(score.Key()).AddScore(score)
			}
		}
	}
	return tallies
}
