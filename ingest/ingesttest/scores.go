package ingesttest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model"
)

// ExpectScores fails the test unless a snapshot has just these scores, oldest trace first. Each
// is the name of its span, or "trace", and then the parts that it has:
//
//	chat: correct 0 incorrect FAILS "It cites the old policy."
func ExpectScores(tb testing.TB, snapshot *model.Snapshot, want ...string) {
	tb.Helper()
	var got []string
	for _, trace := range snapshot.ByTime() {
		for score := range trace.Scores() {
			got = append(got, describeScore(score))
		}
	}
	if !slices.Equal(got, want) {
		tb.Errorf("the scores are\n%q, want\n%q", got, want)
	}
}

func describeScore(score model.Score) string {
	r := score.Record()
	text := score.Span().Name() + ": " + r.Name
	if score.OfTrace() {
		text = "trace: " + r.Name
	}
	if r.HasNumber {
		text += fmt.Sprint(" ", r.Number)
	}
	if r.Label != "" {
		text += " " + r.Label
	}
	if score.Fails() {
		text += " FAILS"
	}
	if r.Comment != "" {
		text += fmt.Sprintf(" %q", r.Comment)
	}
	return text
}
