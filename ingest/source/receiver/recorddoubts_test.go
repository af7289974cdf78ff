package receiver_test

import (
	"path/filepath"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestTheRecordingSaysThatSpansWereSkipped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	r := start(t, recordTo(t, path))
	good, first, second := call(1, 1, 0), call(1, 2, 1), call(1, 3, 1)
	first.SpanId, second.SpanId = nil, nil
	if got := r.post("/v1/traces", protobufType, encode(batch(first, good, second))); got.status != 200 {
		t.Fatalf("got %+v", got)
	}
	r.finish()
	doubts := ingesttest.Paths(t, path).Snapshot.Doubts()
	if len(doubts) != 1 || doubts[0].Kind != record.Skipped || doubts[0].Count != 2 {
		t.Errorf("its doubts are %+v", doubts)
	}
}
