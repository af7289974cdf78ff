package redact_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

var symbols = record.NewSymbols()

func recordCall(r *redact.Recording, id record.ID) error {
	return r.Record(symbols, func(yield func(*record.Record, record.Detail) bool) {
		yield(&record.Record{Trace: symbols.Intern("t"), ID: id, Usage: record.Usage{Input: 10}},
			record.Detail{Attributes: []record.Attribute{{Key: "gen_ai.prompt", Value: "PRIVATE"}}})
	})
}

func TestANewRecordingIsPrivateAndMadeOnFirstData(t *testing.T) {
	for _, content := range []bool{false, true} {
		folder := filepath.Join(t.TempDir(), "state")
		recording := redact.RecordIn(folder, privacy.Policy{Content: content})
		if _, err := os.Stat(folder); err == nil {
			t.Error("the folder was made before any data")
		}
		if err := recordCall(recording, 1); err != nil {
			t.Fatal(err)
		}
		path, _ := recording.Close()
		kept, err := os.ReadFile(path)
		if err != nil || strings.Contains(string(kept), "PRIVATE") != content {
			t.Fatalf("with content %v: %s, %v", content, kept, err)
		}
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("its mode is %v", info.Mode())
		}
	}
}

func TestRecordingGoesOnAfterAKillAtAnyByte(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	object := func(id record.ID) string {
		recording, err := redact.RecordTo(path, privacy.Policy{})
		if err != nil {
			t.Fatal(err)
		}
		err = recordCall(recording, id)
		_, closeErr := recording.Close()
		kept, readErr := os.ReadFile(path)
		if err := errors.Join(err, closeErr, readErr); err != nil {
			t.Fatal(err)
		}
		return string(kept)
	}
	first, both := object(1), object(2)
	for length := len(first); length < len(both)-1; length++ {
		if err := os.WriteFile(path, []byte(both[:length]), 0o600); err != nil {
			t.Fatal(err)
		}
		kept := object(3)
		if got := ingesttest.Text(t, kept).Snapshot.Totals().Input; got != 20 || !strings.HasPrefix(kept, both[:length]) {
			t.Fatalf("%d tokens in:\n%s", got, kept)
		}
	}
}

func TestRecordingSpoilsNoOtherFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "usage.csv")
	if err := os.WriteFile(path, []byte("run_id,in_tokens\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := redact.RecordTo(path, privacy.Policy{}); err == nil {
		t.Error("a CSV was taken for a recording")
	}
}
