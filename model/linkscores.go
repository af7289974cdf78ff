package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// placedScore is a score at the span where it shows. That of a whole trace is at its first root.
type placedScore struct {
	*record.Score
	key      string // its name, folded
	position int32
	ofTrace  bool
	fails    bool
}

var absentSpan = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnScores,
	Text:    "{score names a span that is|scores name spans that are} not in the input; taken to rate the whole trace",
}

// placeScores gives a tree the scores of its traces, each once.
func (l *linker) placeScores(t *tree) {
	var stored []*storedScore
	for _, key := range l.traces {
		stored = append(stored, l.store.trace(key).readLinks().scores...)
	}
	if len(stored) == 0 || len(t.nodes) == 0 || l.spansOnly {
		return
	}
	positions := make(map[Handle]int, len(stored))
	for _, score := range stored {
		if score.span != 0 {
			positions[score.span] = notFound
		}
	}
	t.findPositions(positions)

	placed := make([]placedScore, len(stored))
	for i, score := range stored {
		placed[i] = l.placeScore(t, score, positions)
	}
	extras := t.editExtras()
	extras.scoresTaken = len(stored)
	extras.scores = distinctScores(placed)
}

func (l *linker) placeScore(t *tree, score *storedScore, positions map[Handle]int) placedScore {
	placed := placedScore{Score: score.Score, key: record.FoldName(score.Name), fails: score.Fails()}
	of := score.Subject
	ratesSpan := !of.WholeTrace && (of.Span != 0 || of.Call != 0)
	if position, found := positions[score.span]; ratesSpan && found && position != notFound {
		placed.position = int32(position)
		return placed
	}
	placed.position = l.topOf(t, score.trace)
	placed.ofTrace = score.trace == t.key
	if ratesSpan {
		t.raise(placed.position, absentSpan)
		// Its id keeps it apart from an equal score of another absent span.
		apart := *score.Score
		apart.ID = score.Identity(l.store.symbols)
		placed.Score = &apart
	}
	return placed
}

// topOf returns the position of the first span of a tree's own trace, or of one of its sub-agents.
func (l *linker) topOf(t *tree, key TraceKey) int32 {
	if key == t.key {
		return 0
	}
	isOfTrace := func(n node) bool { return n.handle.isStored() && l.store.entry(n.handle).trace == key }
	return int32(max(slices.IndexFunc(t.nodes, isOfTrace), 0))
}

// distinctScores sorts scores by position and name, and leaves out those that say again what
// another says of the same span, as when two files name that span in different ways.
func distinctScores(scores []placedScore) []placedScore {
	slices.SortFunc(scores, func(a, b placedScore) int {
		return cmp.Or(
			cmp.Compare(a.position, b.position),
			strings.Compare(a.key, b.key),
			trueLast(a.IsAverage, b.IsAverage),
			cmp.Compare(a.Number, b.Number),
			strings.Compare(a.Label, b.Label),
			cmp.Compare(b.ID, a.ID),
			cmp.Compare(len(b.Comment), len(a.Comment)),
		)
	})
	kept := scores[:1]
	for _, score := range scores[1:] {
		if !score.repeats(kept[len(kept)-1]) {
			kept = append(kept, score)
		}
	}
	return kept
}

// repeats reports whether a score adds nothing to the one that is sorted before it.
func (s placedScore) repeats(before placedScore) bool {
	if s.position != before.position || s.key != before.key {
		return false
	}
	if s.IsAverage && !before.IsAverage {
		return true
	}
	hasSameValue := s.Number == before.Number && s.Label == before.Label
	return hasSameValue && (s.ID == 0 || s.ID == before.ID)
}

func trueLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
