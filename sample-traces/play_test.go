package samples

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// playFor plays into dir on a fake clock, and returns all that dir then holds.
func playFor(t *testing.T, dir string, length, pace time.Duration) (spans []span, rows [][]string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), length)
		defer cancel()
		if err := PlayRun(ctx, dir, pace); err != nil {
			t.Fatal(err)
		}
	})
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for line := range strings.Lines(read(SpansFile)) {
		var s span
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			t.Fatal(err)
		}
		spans = append(spans, s)
	}
	rows, err := csv.NewReader(strings.NewReader(read(UsageFile))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return spans, rows[1:]
}

func finished(spans []span, kind string) []span {
	return slices.DeleteFunc(slices.Clone(spans), func(s span) bool { return s.End == nil || s.Kind != kind })
}

func TestSpansRunInsideTheirParents(t *testing.T) {
	spans, _ := playFor(t, t.TempDir(), 2*time.Minute, time.Second)
	running := map[string]bool{"": true}
	for _, s := range spans {
		if !running[s.ParentID] || running[s.ID] != (s.End != nil) {
			t.Fatalf("out of order: %+v", s)
		}
		running[s.ID] = s.End == nil
	}
	if runs := finished(spans, "workflow"); len(runs) != 2 || runs[0].RunID == runs[1].RunID {
		t.Errorf("finished runs = %+v, want two", runs)
	}
}

func TestEachCallHasItsRow(t *testing.T) {
	spans, rows := playFor(t, t.TempDir(), time.Minute, time.Second)
	calls := finished(spans, "chat")
	if len(calls) != len(rows) || len(rows) < 20 {
		t.Fatalf("%d calls, %d rows", len(calls), len(rows))
	}
	for i, s := range calls {
		want := fmt.Sprintf("%s %s %s %s %d %d %d", s.End.Format(time.RFC3339), s.RunID, s.Agent, s.Model, s.Input, s.Output, s.Cached)
		if row := rows[i]; strings.Join(row[:7], " ") != want || (row[8] != "") != (s.Provider == "ollama") || row[11] != s.Finish {
			t.Errorf("row %v does not match %+v", row, s)
		}
	}
}

func TestAnswerIsCutOffAndThenToolLoops(t *testing.T) {
	const pace = 100 * time.Millisecond
	spans, _ := playFor(t, t.TempDir(), 55*pace, pace)
	tools := finished(spans, "tool")
	loop := slices.DeleteFunc(slices.Clone(tools), func(s span) bool { return s.Arguments["query"] != tools[2].Arguments["query"] })
	if seconds := loop[0].Start.Sub(spans[0].Start) / pace; len(loop) != 10 || seconds < 15 || seconds > 25 {
		t.Errorf("%d repeats, from %d s", len(loop), seconds)
	}
	if !slices.ContainsFunc(spans, func(s span) bool { return s.Finish == "length" && s.End.Before(loop[0].Start) }) {
		t.Error("no answer is cut off before the loop")
	}
	input := 0
	for _, s := range finished(spans, "chat") {
		if s.ParentID == loop[0].ParentID {
			if s.Input <= input {
				t.Errorf("input went from %d to %d", input, s.Input)
			}
			input = s.Input
		}
	}
}

func TestSecondPlayAppendsTheSameCountsAsANewRun(t *testing.T) {
	dir := t.TempDir()
	_, first := playFor(t, dir, 10*time.Second, time.Second)
	_, both := playFor(t, dir, 10*time.Second, time.Second)
	if len(first) == 0 || len(both) != 2*len(first) {
		t.Fatalf("%d rows, then %d", len(first), len(both))
	}
	for i, row := range both[len(first):] {
		if row[1] == first[i][1] || !slices.Equal(row[2:], first[i][2:]) {
			t.Errorf("row %v, then %v", first[i], row)
		}
	}
}

func TestPlayRunReportsAMissingFolder(t *testing.T) {
	if err := PlayRun(t.Context(), filepath.Join(t.TempDir(), "missing"), time.Second); !os.IsNotExist(err) {
		t.Errorf("error = %v", err)
	}
}
