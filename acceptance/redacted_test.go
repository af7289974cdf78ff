package acceptance

import (
	"maps"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestRedactedCopiesCostTheSame(t *testing.T) {
	binary := build(t)
	for _, folder := range []string{"billing", "billing-shapes"} {
		folder = filepath.Join("testdata", folder)
		for _, name := range slices.Sorted(maps.Keys(readCases(t, filepath.Join(folder, "expected.json")))) {
			t.Run(name, func(t *testing.T) {
				input := filepath.Join(folder, name)
				home := t.TempDir()
				copied := filepath.Join(home, "copy.jsonl")
				redact := exec.CommandContext(t.Context(), binary, "redact", input, "-o", copied)
				redact.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "AppData=" + home}
				if output, err := redact.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				want := stats(t, binary, nil, input)
				got := stats(t, binary, nil, copied)
				for _, key := range []string{"cost", "unpriced_calls", "model_calls"} {
					inCopy, _ := got.Totals[key].(float64)
					if math.Abs(inCopy-want.Totals[key].(float64)) > tolerance {
						t.Errorf("%s is %v in the copy and %v in the original", key, inCopy, want.Totals[key])
					}
				}
				if len(got.Doubts) != len(want.Doubts) {
					t.Errorf("the doubts are %v in the copy and %v in the original", got.Doubts, want.Doubts)
				}
			})
		}
	}
}
