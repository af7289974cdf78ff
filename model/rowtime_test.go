package model_test

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestAStepWithOnlyAnEndTakesItsRowsDuration(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	step := store.Record(modeltest.Span{Trace: "run", Run: "run", ID: "step", Agent: "planner", In: 412, Out: 41, End: 10 * time.Second})
	step.Start = 0
	store.Upsert(step)
	snapshot := store.Add(modeltest.Span{
		Trace: "run", Run: "run", ID: "row", Agent: "planner", In: 412, Out: 41, Flags: record.LedgerRow,
		Start: 6 * time.Second, End: 9 * time.Second,
	})
	if span := snapshot.Trace(0).Root(); !span.Inferred() || span.Duration() != 3*time.Second || span.End() != step.End {
		t.Errorf("%s (inferred: %v) took %v, want the row's 3s", span.ID(), span.Inferred(), span.Duration())
	}
}

func TestARowWithNoMatchDoesNotHideALoneCall(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	store.Add(modeltest.Span{Trace: "t", Run: "run", ID: "call", In: 400, Out: 40})
	store.Add(modeltest.Span{Trace: "run", Run: "run", ID: "row1", In: 400, Out: 40, Flags: record.LedgerRow})
	snapshot := store.Add(modeltest.Span{Trace: "run", Run: "run", ID: "row2", In: 7, Out: 1, Flags: record.LedgerRow})
	if totals := snapshot.Totals(); totals.Calls != 2 || totals.Input != 407 {
		t.Errorf("%d calls with %d in, want 2 with 407", totals.Calls, totals.Input)
	}
}
