package model_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestAScoreWaitsForItsSpan(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	expect := func(snapshot *model.Snapshot, want string, doubts int) {
		t.Helper()
		got := ""
		for trace := range snapshot.Traces() {
			for score := range trace.Scores() {
				got += score.Span().Name()
			}
		}
		if got != want || len(snapshot.Doubts()) != doubts {
			t.Errorf("the score is at %q with the doubts %v, want %q and %d", got, snapshot.Doubts(), want, doubts)
		}
	}
	store.Rate("t", "b", record.Score{Name: "correct", Label: "fail"})
	before := store.Snapshot()
	expect(store.Add(modeltest.Span{ID: "a", Name: "root"}), "root", 1)
	expect(store.Add(modeltest.Span{ID: "b", Parent: "a", Name: "call"}), "call", 0)
	expect(before, "", 1)
}

func TestATurnoverKeepsTheScoresOfKeptTraces(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	for i := range 40 {
		id := fmt.Sprint("t", i)
		store.Add(modeltest.Span{Trace: id, ID: "a"})
		store.Rate(id, "a", record.Score{Name: id, Label: "pass"})
	}
	store.Rate("late", "", record.Score{Name: "late", Label: "pass"})
	store.DropOldest()
	snapshot := store.Add(modeltest.Span{Trace: "late", ID: "a"})
	if snapshot.Len() > 30 || store.ScoreCount() != snapshot.Len() || len(snapshot.Doubts()) > 0 {
		t.Errorf("%d scores of %d traces, with the doubts %v", store.ScoreCount(), snapshot.Len(), snapshot.Doubts())
	}
	for trace := range snapshot.Traces() {
		if scores := slices.Collect(trace.Scores()); len(scores) != 1 || scores[0].Key() != trace.ID() {
			t.Errorf("%s has lost its score", trace.ID())
		}
	}
}
