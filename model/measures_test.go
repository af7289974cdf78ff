package model_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestMeasuresMergeAndLeaveEarlierSnapshotsAlone(t *testing.T) {
	parts := []span{
		{ID: "a", In: 1, Measures: record.Measures{2: 30}},
		{ID: "a", Cost: 0.5},
		{ID: "a", Measures: record.Measures{0: 10}},
		{Trace: "log", ID: "l", In: 1, Call: "r", Flags: record.SecondReport, Measures: record.Measures{0: 99, 1: 20}},
		{ID: "a", Call: "r"},
	}
	want := []record.Measures{{2: 30}, {2: 30}, {0: 10, 2: 30}, {0: 10, 2: 30}, {10, 20, 30}}
	store := modeltest.NewStore(model.Options{})
	var snapshots []*model.Snapshot
	for _, part := range parts {
		snapshots = append(snapshots, store.Add(part))
	}
	for i, snapshot := range snapshots {
		if got := snapshot.Trace(0).Root().Measures(); got != want[i] {
			t.Errorf("after part %d: got %v, want %v", i, got, want[i])
		}
	}
}
