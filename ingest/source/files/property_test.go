package files_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// style is a way to write distinct records.
type style struct {
	header string
	record func(i int) string
}

var styles = map[string]style{
	"CSV": {"ts,run_id,agent,note,model,input_tokens,output_tokens\r\n", func(i int) string {
		return fmt.Sprintf("2026-10-05T14:00:%02d,r%d,\"critic, %d\",\"said \"\"no\"\",\nthen 1,2\",gpt-4o,%d,%d\r\n", i, i%3, i%2, 1000+i, 200+i)
	}},
	"flat": {"", func(i int) string {
		return fmt.Sprintf(`{"trace_id":"t%d","span_id":"s%d","parent_id":"s%d","name":"é %[2]d","input_tokens":%[2]d7,"note":"}\n{"}`+"\n", i%3, i, i+3)
	}},
	"indented among prints": {"", func(i int) string {
		return fmt.Sprintf("step %d of {many}\n{\n  \"trace_id\": \"t%d\",\n  \"span_id\": \"s%[1]d\",\n  \"tags\": [\n    1\n  ],\n  \"output_tokens\": %[1]d9\n}\n", i+1, i%3)
	}},
	"OTLP": {"", func(i int) string {
		return fmt.Sprintf(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%032x","spanId":"%016x","name":"chat",`+
			`"startTimeUnixNano":"17900000%02[2]d000000000","endTimeUnixNano":"1790000099000000000",`+
			`"attributes":[{"key":"gen_ai.usage.input_tokens","value":{"intValue":"%[2]d"}}]}]}]}]}`+"\n", i%3+1, i+1)
	}},
}

// ways to start a new file, between two records
var rotations = []func(t *testing.T, f *following, path string, n int){
	func(t *testing.T, _ *following, path string, n int) {
		must(t, os.Rename(path, fmt.Sprint(path, ".", n)))
	},
	func(t *testing.T, f *following, path string, _ int) { f.catchUp(); must(t, os.Truncate(path, 0)) },
	func(t *testing.T, f *following, path string, _ int) { f.catchUp(); must(t, os.Remove(path)) },
}

func TestFollowingEqualsLoading(t *testing.T) {
	const records, seeds = 20, 8
	for name, style := range styles {
		whole := style.header
		for i := range records {
			whole += style.record(i)
		}
		loaded := ingesttest.Text(t, whole)
		if loaded.Snapshot.Totals().Spans != records {
			t.Fatalf("%s: loaded %+v", name, loaded.Snapshot.Totals())
		}
		for seed := range uint64(seeds) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				followed := writeInPieces(t, style, records, seed)
				if got, want := describe(followed), describe(loaded); got != want || followed.ProblemCount > 0 {
					t.Errorf("followed:\n%s\nloaded:\n%s\nproblems: %v", got, want, followed.Problems)
				}
			})
		}
	}
}

func writeInPieces(t *testing.T, style style, records int, seed uint64) pipeline.Update {
	random := rand.New(rand.NewPCG(seed, 3))
	path := filepath.Join(t.TempDir(), "log")
	f := followManually(t, seed&1 == 1, []string{path, filepath.Dir(path)}[seed>>1&1])
	for next := 0; next < records; {
		text := style.header
		for last := min(next+1+random.IntN(8), records); next < last; next++ {
			text += style.record(next)
		}
		// The first look at a file comes before it is rotated; after that, any may be missed.
		for first := true; text != ""; first = false {
			length := 1 + random.IntN(min(len(text), 1<<random.IntN(11)))
			add(t, path, text[:length])
			text = text[length:]
			if first || random.IntN(3) == 0 {
				f.catchUp()
			}
		}
		rotations[random.IntN(len(rotations))](t, f, path, next)
	}
	f.catchUp()
	return f.Last
}

// describe lists all that is known of each span, whatever the order of arrival.
func describe(update pipeline.Update) string {
	var lines []string
	for trace := range update.Snapshot.Traces() {
		for s := range trace.Spans() {
			lines = append(lines, fmt.Sprintln(trace.ID(), s.ID(), s.ParentID(), s.Name(), s.Agent(), s.Start(), s.End(), s.IsCall(), s.Usage(), s.Cost()))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
