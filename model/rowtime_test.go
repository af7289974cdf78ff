package model_test

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

func TestAStepWithOnlyAnEndTakesItsRowsDuration(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	step := store.Record(modeltest.Span{Trace: "run", Run: "run", ID: "step", Agent: "planner", In: 412, Out: 41, End: 10 * time.Second})
	step.Start = 0
	if err := store.Upsert(step); err != nil {
		t.Fatal(err)
	}
	snapshot := store.Add(modeltest.Span{
		Trace: "run", Run: "run", ID: "row", Agent: "planner", In: 412, Out: 41, Flags: model.Row,
		Start: 6 * time.Second, End: 9 * time.Second,
	})
	if span := snapshot.Trace(0).Root(); !span.Inferred() || span.Duration() != 3*time.Second || span.End() != step.End {
		t.Errorf("%s (inferred: %v) took %v, want the row's 3s", span.ID(), span.Inferred(), span.Duration())
	}
}
