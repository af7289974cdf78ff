// Package acceptance runs the tracewalk binary on inputs whose totals are known.
// testdata/README.md says how to add a case.
package acceptance

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// tolerance is how far a total may be from the expected one, which gives costs to six decimals.
const tolerance = 1e-6

// expectation is one entry of an expected.json.
type expectation struct {
	Why     string   `json:"why"`
	Args    []string `json:"args"`     // flags to give to stats
	Doubt   *bool    `json:"doubt"`    // whether a doubt must be raised; nil if it does not matter
	OrDoubt bool     `json:"or_doubt"` // the input is ambiguous, so a doubt will do in place of the totals

	totals map[string]any // every other key of the entry
}

// answer is the part of the output of `stats --json` that the cases check.
type answer struct {
	Totals map[string]any `json:"totals"`
	Doubts []any          `json:"doubts"`
}

func TestKnownTotals(t *testing.T) {
	forEachCase(t, func(t *testing.T, binary, input string, want expectation) {
		compare(t, stats(t, binary, want.Args, input), want)
		if t.Failed() {
			t.Log(want.Why)
		}
	})
}

// forEachCase builds tracewalk, and runs test on each input under testdata, in parallel.
func forEachCase(t *testing.T, test func(t *testing.T, binary, input string, want expectation)) {
	t.Helper()
	lists, err := filepath.Glob(filepath.Join("testdata", "*", "expected.json"))
	if err != nil || len(lists) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	binary := build(t)
	for _, list := range lists {
		folder := filepath.Dir(list)
		cases := readCases(t, list)
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			t.Run(filepath.Base(folder)+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(t, binary, filepath.Join(folder, name), cases[name])
			})
		}
	}
}

// build compiles tracewalk and returns the path of the binary.
func build(t *testing.T) string {
	t.Helper()
	// Windows needs the extension, and other systems do not mind it.
	binary := filepath.Join(t.TempDir(), "tracewalk.exe")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-pgo=off", "-o", binary, "../cmd/tracewalk").CombinedOutput()
	if err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	// The test cache cannot see what a child process reads. Looking at the
	// sources here makes a change to any of them run the cases again.
	sources, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", sourceFolders, "../cmd/tracewalk").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	for folder := range bytes.Lines(sources) {
		if _, err := os.ReadDir(string(bytes.TrimSpace(folder))); err != nil {
			t.Fatal(err)
		}
	}
	return binary
}

// sourceFolders is a template for go list that prints the folders of this module's packages.
const sourceFolders = "{{if and .Module .Module.Main}}{{.Dir}}{{end}}"

func readCases(t *testing.T, path string) map[string]expectation {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var cases map[string]expectation
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return cases
}

// UnmarshalJSON reads the named fields, and takes all other keys for totals.
func (e *expectation) UnmarshalJSON(data []byte) error {
	type withoutMethods expectation
	if err := json.Unmarshal(data, (*withoutMethods)(e)); err != nil {
		return err
	}
	if err := json.Unmarshal(data, &e.totals); err != nil {
		return err
	}
	for _, key := range []string{"why", "args", "doubt", "or_doubt"} {
		delete(e.totals, key)
	}
	return nil
}

// run runs a command on an input in an empty home folder, so that the user's prices and rules
// play no part, and returns its output.
func run(t *testing.T, binary string, command, args []string, input string) []byte {
	t.Helper()
	input, err := filepath.Abs(input)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(input); err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	var stderr bytes.Buffer
	process := exec.CommandContext(t.Context(), binary, slices.Concat(command, args, []string{input})...)
	process.Dir = home
	process.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "AppData=" + home}
	process.Stderr = &stderr
	output, err := process.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return output
}

func stats(t *testing.T, binary string, args []string, input string) answer {
	t.Helper()
	output := run(t, binary, []string{"stats", "--json"}, args, input)
	var got answer
	if err := json.Unmarshal(output, &got); err != nil || got.Totals == nil {
		t.Fatalf("not the JSON of stats (%v): %.200s", err, output)
	}
	return got
}

func compare(t *testing.T, got answer, want expectation) {
	t.Helper()
	doubted := len(got.Doubts) > 0
	if doubted && want.OrDoubt {
		return
	}
	if want.Doubt != nil && *want.Doubt != doubted {
		t.Errorf("doubts are %v; want a doubt: %t", got.Doubts, *want.Doubt)
	}
	for _, key := range slices.Sorted(maps.Keys(want.totals)) {
		wanted, ok := want.totals[key].(float64)
		if !ok {
			t.Fatalf("the expected %s is not a number", key)
		}
		total, ok := got.Totals[key].(float64)
		if !ok || math.Abs(total-wanted) > tolerance {
			t.Errorf("%s is %v, want %v", key, got.Totals[key], wanted)
		}
	}
}
