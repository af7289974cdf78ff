package acceptance

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// explanation is the part of the output of `why --json` that a redacted copy must keep.
type explanation struct {
	Totals map[string]float64
	Doubts []struct{ Kind string }
	Traces []struct {
		Findings []struct {
			Kind             string
			Recovered, Fatal bool
			Repeats          int
		}
	}
}

// summary counts the findings, and has the totals and the kinds of doubt.
func (e explanation) summary() map[any]float64 {
	summary := map[any]float64{}
	for key, total := range e.Totals {
		summary[key] = math.Round(total/tolerance) * tolerance
	}
	for _, doubt := range e.Doubts {
		summary[doubt] = 1
	}
	for _, trace := range e.Traces {
		for _, finding := range trace.Findings {
			summary[finding]++
		}
	}
	return summary
}

func TestCopiesGiveTheSameAnswers(t *testing.T) {
	forEachCase(t, func(t *testing.T, binary, original string, e expectation) {
		copied := filepath.Join(t.TempDir(), "copy.jsonl")
		if err := os.WriteFile(copied, run(t, binary, []string{"redact"}, e.Args, original), 0o600); err != nil {
			t.Fatal(err)
		}
		want := explain(t, binary, e.Args, original).summary()
		if got := explain(t, binary, e.Args, copied).summary(); !reflect.DeepEqual(got, want) {
			t.Errorf("the copy gives\n%v\nand the original\n%v", got, want)
		}
	})
}

func explain(t *testing.T, binary string, args []string, input string) explanation {
	t.Helper()
	output := run(t, binary, []string{"why", "--json"}, args, input)
	var got explanation
	if err := json.Unmarshal(output, &got); err != nil || got.Totals == nil {
		t.Fatalf("not the JSON of why (%v): %.200s", err, output)
	}
	return got
}
