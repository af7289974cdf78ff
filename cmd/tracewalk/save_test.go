package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestASavedTraceIsPrivateWholeAndNew(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	trace := ingesttest.Text(t, `{"trace_id":"t","span_id":"a","input_tokens":5,"prompt":"Hello","error":"No such order"}
		{"trace_id":"u","span_id":"a","input_tokens":7}`).Snapshot.Trace(0)
	path, err := saveTrace(trace)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := saveTrace(trace); err != nil || again == path {
		t.Errorf("a second save went to %s: %v", again, err)
	}
	saved, _ := os.ReadFile(path)
	hasContent := strings.Contains(string(saved), "Hello") && strings.Contains(string(saved), "No such order")
	if got := ingesttest.Paths(t, path).Snapshot.Totals(); got != trace.Totals() || !hasContent {
		t.Errorf("it has %+v:\n%s", got, saved)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}
