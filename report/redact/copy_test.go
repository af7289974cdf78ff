package redact_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/redact"
)

func asOTLP(update pipeline.Update) redact.Copy {
	return redact.Copy{Selection: query.All(update.Snapshot)}
}

func asLines(update pipeline.Update) redact.Copy {
	c := asOTLP(update)
	c.Lines = &redact.Lines{Replay: update.Replay}
	return c
}

func written(t *testing.T, c redact.Copy) string {
	t.Helper()
	var out strings.Builder
	if err := c.Write(&out); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if !json.Valid([]byte(line)) {
			t.Fatalf("not JSON: %s", line)
		}
		if c.Lines == nil {
			if err := protojson.Unmarshal([]byte(line), new(trace.TracesData)); err != nil {
				t.Fatalf("not OTLP: %v in %s", err, line)
			}
		}
	}
	return out.String()
}

func expectTotals(t *testing.T, text string, want model.Totals) *model.Snapshot {
	t.Helper()
	reopened := ingesttest.Text(t, text)
	got := reopened.Snapshot.Totals()
	if math.Abs(got.Cost-want.Cost) < 1e-12 {
		got.Cost = want.Cost
	}
	if got != want || reopened.ProblemCount > 0 || strings.Contains(text, "PRIVATE") {
		t.Errorf("the copy has %+v and %v, want %+v:\n%s", got, reopened.Problems, want, text[:min(len(text), 4000)])
	}
	return reopened.Snapshot
}

// flatInputs are lists of files of flat lines whose totals depend on something private.
var flatInputs = map[string][]string{
	"rows that differ only in content": {`{"run_id":"r","prompt":"PRIVATE 1","in_tokens":5}
		{"run_id":"r","prompt":"PRIVATE 2","in_tokens":5}
		{"run_id":"r","prompt":"PRIVATE 2","in_tokens":5}`},
	"a file and its copy": {`{"run_id":"r","in_tokens":5}`, `{"run_id":"r","in_tokens":5}` + "\n" + `{"run_id":"r","in_tokens":5}`},
	"errors in prose": {`{"trace_id":"t","span_id":"a","error":"PRIVATE failed"}
		{"trace_id":"t","span_id":"b","error":{"detail":"PRIVATE"}}
		{"trace_id":"t","span_id":"c","error_type":"PRIVATE went wrong"}
		{"trace_id":"t","span_id":"d","status":"timed out"}
		{"trace_id":"t","span_id":"e","error":null,"name":"fine"}
		{"trace_id":"t","span_id":"f","error":["PRIVATE"]}`},
	"logs": {`{"trace_id":"t","span_id":"a","name":"step"}
		{"trace_id":"t","message":"PRIVATE","error":"PRIVATE too"}
		{"msg":"PRIVATE","finish_reason":"content filter"}`},
	"facts inside content": {`{"run_id":"r","in_tokens":5,"output":{"choices":[{"finish_reason":"length","text":"PRIVATE"}]}}
		{"run_id":"r","response_data":{"text":"PRIVATE","usage":{"prompt_tokens":9,"completion_tokens":2}},"request_data":{"model":"gpt-4o"}}
		{"run_id":"r","model":"gpt-4o","usage_details":"{\"input\":3,\"input_cached_tokens\":2,\"output\":1}"}`},
	"addresses that set the price": {`{"run_id":"r","model":"qwen3","in_tokens":5,"base_url":"http://PRIVATE.lan:8000"}
		{"run_id":"r","model":"qwen3","in_tokens":5,"server":{"address":"10.1.2.3"}}
		{"run_id":"r","model":"llama-3.3-70b-versatile","in_tokens":5000,"base_url":"https://api.groq.com/PRIVATE"}
		{"run_id":"r","model":"mistral","in_tokens":5,"eval_duration":1500000000}`},
	"one-hour cache writes": {`{"run_id":"r","model":"claude-sonnet-4-5","usage":{"input_tokens":3,"cache_creation_input_tokens":900,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":600},"output_tokens":4}}`},
	"odd ids and times": {`{"trace_id":"a b","id":"the root","parent":null,"name":"root","start":"2026-10-05T14:03:22Z","end":null}
		{"trace_id":"a b","id":"x&y=z","parent":"the root","name":"step","duration_ms":12,"score":NaN}
		{"trace_id":"a b","id":"lost","parent":"never came","name":"step\u009b\"","ts":"Mon, 05 Oct 2026 14:03:22 GMT"}`},
	"a wrapper and a repeat": {`{"trace_id":"t","span_id":"a","in_tokens":9,"finish_reason":"length"}
		{"trace_id":"t","span_id":"b","parent_id":"a","in_tokens":9,"finish_reason":"length","response_id":"resp_1"}
		{"trace_id":"u","span_id":"b","in_tokens":9,"finish_reason":"length","response_id":"resp_1"}`},
}

func TestTotalsSurviveInBothShapes(t *testing.T) {
	for name, files := range flatInputs {
		t.Run(name, func(t *testing.T) {
			update := ingesttest.Text(t, files...)
			if update.Snapshot.Len() == 0 || update.Skipped > 0 {
				t.Fatal(update.NoTraces, update.Problems)
			}
			expectTotals(t, written(t, asLines(update)), update.Snapshot.Totals())
			copied := written(t, asOTLP(update))
			ingesttest.Expect(t, expectTotals(t, copied, update.Snapshot.Totals()), ingesttest.Outline(update.Snapshot))
			expectTotals(t, written(t, asOTLP(ingesttest.Text(t, copied))), update.Snapshot.Totals())
		})
	}
}

func TestAnAddressAsAnIDGetsAPseudonym(t *testing.T) {
	update := ingesttest.Text(t, `{"run_id":"PRIVATE@example.com","in_tokens":1}
		{"run_id":"PRIVATE@example.com","in_tokens":2}
		{"run_id":"PRIVATE@example.org","agent":"PRIVATE@example.com","in_tokens":3}`)
	expectTotals(t, written(t, asLines(update)), update.Snapshot.Totals())
	expectTotals(t, written(t, asOTLP(update)), update.Snapshot.Totals())
}

func TestTotalsSurviveForTheSamples(t *testing.T) {
	paths, _ := filepath.Glob("../../sample-traces/*.json*")
	for _, path := range append(paths, "../../sample-traces/planner-critic", "../../sample-traces/planner-critic/token_usage.csv") {
		update := ingesttest.Paths(t, path)
		expectTotals(t, written(t, asOTLP(update)), update.Snapshot.Totals())
	}
}

func TestASubAgentKeepsItsPlaceAndItsSpans(t *testing.T) {
	store := model.NewStore(model.Options{Pricer: price.New()})
	symbol, key := store.Symbols().Intern, record.KeyOf("task")
	for _, r := range []record.Record{
		{Trace: symbol("main"), ID: 1, Labels: record.Labels{Name: symbol("turn"), Title: symbol("PRIVATE")}, Scope: record.Scope{Project: symbol("PRIVATE")}},
		{Trace: symbol("main"), ID: 2, Parent: 1, Labels: record.Labels{Name: symbol("Task"), Kind: record.KindTool}, Spawns: key},
		{Trace: symbol("sub"), ID: 1, Parent: 9, Usage: record.Usage{Input: 5}, SpawnedBy: key},
		{Trace: symbol("sub"), ID: 2, Parent: 9, Usage: record.Usage{Input: 7}},
	} {
		store.Upsert(&r)
	}
	snapshot := store.Snapshot()
	ingesttest.Expect(t, expectTotals(t, written(t, redact.Copy{Selection: query.All(snapshot)}), snapshot.Totals()), `
turn [span]
  Task [tool]
    (missing parent) [span]
      chat [chat] 5>0
      chat [chat] 7>0
`)
}

func TestACopyBesideItsOriginalAddsNoSubAgent(t *testing.T) {
	line := func(uuid, members string) string {
		return `{"sessionId":"s","uuid":"` + uuid + `","parentUuid":null,"timestamp":"2026-10-05T09:00:00Z",` + members + "}\n"
	}
	const sub = `"isSidechain":true,"agentId":"a1",`
	original := line("u1", `"type":"user","message":{"content":"Count"}`) +
		line("u2", `"type":"assistant","message":{"id":"m1","usage":{"input_tokens":1},`+
			`"content":[{"type":"tool_use","id":"t1","name":"Agent","input":{"prompt":"Go"}}]}`) +
		line("u3", sub+`"type":"user","message":{"content":"Go"}`) +
		line("u4", sub+`"type":"assistant","message":{"id":"m2","usage":{"input_tokens":2},"content":[]}`)
	alone := ingesttest.Text(t, original)
	safe, want := written(t, asOTLP(alone)), alone.Snapshot.Totals()
	for _, files := range [][]string{{original, safe}, {safe, original}} {
		if got := ingesttest.Text(t, files...).Snapshot.Totals(); got != want || got.Traces != 1 || got.Input != 3 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestASelectionCountsOnlyItself(t *testing.T) {
	update := ingesttest.Text(t, `{"trace_id":"t","span_id":"a","name":"agent","in_tokens":9}
		{"trace_id":"t","span_id":"b","parent_id":"a","name":"ask","in_tokens":9}
		{"trace_id":"t","span_id":"c","parent_id":"a","name":"lookup","error":"PRIVATE"}
		{"trace_id":"u","span_id":"a","name":"elsewhere"}`)
	filter, _ := query.ParseFilter("is:error", time.Now())
	for _, c := range []redact.Copy{asOTLP(update), asLines(update)} {
		c.Selection, _ = c.Selection.Where(t.Context(), filter, nil)
		ingesttest.Expect(t, ingesttest.Text(t, written(t, c)).Snapshot, "agent [span]\n  lookup [span] failed\n")
	}
}

func TestALargeCopyKeepsItsOrder(t *testing.T) {
	var input strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&input, `{"run_id":"r","name":"step %d","in_tokens":1}`+"\n", i)
	}
	update := ingesttest.Text(t, input.String())
	if written(t, asLines(update)) != input.String() {
		t.Error("lines with nothing private were changed")
	}
	if ingesttest.Outline(ingesttest.Text(t, written(t, asOTLP(update))).Snapshot) != ingesttest.Outline(update.Snapshot) {
		t.Error("steps with no times changed places")
	}
}

func TestAnInputThatChangesFailsTheCopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.jsonl")
	line := `{"run_id":"r","in_tokens":1,"prompt":"` + strings.Repeat("a", 1000) + "\"}\n"
	if err := os.WriteFile(path, []byte(strings.Repeat(line, 9000)), 0o600); err != nil {
		t.Fatal(err)
	}
	update := ingesttest.Paths(t, path)
	if err := os.Truncate(path, 2<<20); err != nil {
		t.Fatal(err)
	}
	for _, c := range []redact.Copy{asOTLP(update), asLines(update)} {
		if err := c.Write(io.Discard); !errors.Is(err, record.ErrSourceChanged) {
			t.Errorf("got %v", err)
		}
	}
}

// BenchmarkCopy redacts the file that TRACEWALK_BENCH names.
func BenchmarkCopy(b *testing.B) {
	path := os.Getenv("TRACEWALK_BENCH")
	if path == "" {
		b.Skip("set TRACEWALK_BENCH to a large trace file")
	}
	source, _ := ingest.Open(path, ingest.Environment{})
	began := time.Now()
	update := ingest.Load(b.Context(), pipeline.Options{Pricer: price.New(), Details: true}, source)
	load, c := time.Since(began), asOTLP(update)
	if update.Formats[0] == "flat JSON" {
		c = asLines(update)
	}
	for b.Loop() {
		if err := c.Write(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/load.Seconds(), "loads/op")
}

func TestEveryMeasureSurvivesInBothShapes(t *testing.T) {
	values := map[field.Quantity]string{field.Seconds: "0.25", field.Count: "7", field.Word: `"flex"`}
	for measure := range field.MeasureCount {
		quantity := measure.Row().Quantity
		read := func(update pipeline.Update) string {
			for span := range update.Snapshot.Trace(0).Spans() {
				amount := span.Measures()[measure]
				if amount != 0 && quantity == field.Word {
					return update.Snapshot.Text(amount.Word())
				} else if amount != 0 {
					return fmt.Sprint(amount)
				}
			}
			return ""
		}
		update := ingesttest.Text(t, fmt.Sprintf(`{"trace_id":"t","span_id":"a","in_tokens":5,%q:%s}`, measure.Key(), values[quantity]))
		want := read(update)
		for _, c := range []redact.Copy{asLines(update), asOTLP(update)} {
			copied := written(t, c)
			if got := read(ingesttest.Text(t, copied)); got != want || want == "" {
				t.Errorf("%s is %q in the copy and %q in the original:\n%s", measure.Row().Name, got, want, copied)
			}
		}
	}
}
