package workload_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

func write(t *testing.T, input workload.Input, seed uint64) (string, workload.Totals) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	// This is enough for a second session and for several blocks.
	written, err := input.Write(path, 700, seed)
	if err != nil {
		t.Fatal(err)
	}
	return path, written.Totals
}

func TestEachInputLoadsWithItsTrueTotals(t *testing.T) {
	for _, input := range workload.Inputs() {
		t.Run(input.Name, func(t *testing.T) {
			t.Parallel()
			path, truth := write(t, input, 1)
			update := ingesttest.Paths(t, path)
			if update.ProblemCount > 0 {
				t.Errorf("problems: %v", update.Problems)
			}
			sum := update.Snapshot.Totals()
			if input.Name == "claude-month" {
				sum = totalsSince(update.Snapshot, workload.LastDay)
			}
			got := workload.Totals{
				"traces": int64(sum.Traces), "spans": int64(sum.Spans), "model_calls": int64(sum.Calls),
				"input_tokens": sum.Input, "output_tokens": sum.Output, "cache_read_tokens": sum.CacheRead,
				"errors": int64(sum.Errors), "truncated": int64(sum.Truncated),
			}
			if err := truth.Check(got); err != nil || truth["input_tokens"] == 0 {
				t.Errorf("%v; the truth is %v", err, truth)
			}
		})
	}
}

func totalsSince(snapshot *model.Snapshot, since time.Time) (sum model.Totals) {
	for trace := range snapshot.Traces() {
		if trace.Start() >= since.UnixNano() {
			sum.Add(new(trace.Totals()))
		}
	}
	return sum
}

func TestTheSeedDecidesTheBytes(t *testing.T) {
	input, err := workload.Find("otlp-content")
	if err != nil {
		t.Fatal(err)
	}
	read := func(seed uint64) []byte {
		path, _ := write(t, input, seed)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if first := read(1); !bytes.Equal(first, read(1)) || bytes.Equal(first, read(2)) {
		t.Error("a seed should give the same bytes each time, and another seed others")
	}
}

func TestCheckNamesEachWrongTotal(t *testing.T) {
	err := workload.Totals{"spans": 3, "errors": 1, "traces": 1}.Check(workload.Totals{"spans": 4, "traces": 1})
	if want := "errors is 0, not 1\nspans is 4, not 3"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}
