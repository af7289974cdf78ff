package redact_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

func TestAWriteThatRunsOutOfRoomIsTakenBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	recording, err := redact.RecordTo(path, privacy.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Close()
	var usual syscall.Rlimit
	if err := errors.Join(recordCall(recording, 1), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	limited := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(info.Size()) + 50, Max: usual.Max})
	refused := recordCall(recording, 2)
	if err := errors.Join(limited, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual), recordCall(recording, 3)); err != nil {
		t.Fatal(err)
	}
	if got := ingesttest.Paths(t, path); !errors.Is(refused, syscall.EFBIG) || got.Snapshot.Totals().Input != 20 || got.ProblemCount > 0 {
		t.Errorf("after %v: %+v, %v", refused, got.Snapshot.Totals(), got.Problems)
	}
}
