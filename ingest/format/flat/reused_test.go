package flat_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestReusedSpanIDs(t *testing.T) {
	for name, c := range map[string]struct {
		text, want string
		anyOrder   bool
	}{
		"requests of one run, and a late retry": {text: `
{"run_id": "r", "span_id": 1, "name": "request"}
{"run_id": "r", "span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 5}
{"run_id": "r", "span_id": 1, "name": "request"}
{"run_id": "r", "span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 7}
{"run_id": "r", "span_id": 3, "parent_id": 1, "name": "check", "input_tokens": 1}
{"run_id": "r", "span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 7}`, want: `
request [span]
  ask [chat] 5>0
request [span]
  ask [chat] 7>0
  check [chat] 1>0
`},
		"timed requests, children first, with sums on their roots": {text: `
{"run_id": "r", "span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 5, "start": 1790000001, "end": 1790000002}
{"run_id": "r", "span_id": 1, "name": "request", "input_tokens": 5, "start": 1790000000, "end": 1790000003}
{"run_id": "r", "span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 5, "start": 1790000011, "end": 1790000012}
{"run_id": "r", "span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 5, "start": 1790000001, "end": 1790000002}
{"run_id": "r", "span_id": 1, "name": "request", "input_tokens": 5, "start": 1790000010, "end": 1790000014}`, want: `
request [span] 3s
  ask [chat] 1s 5>0
request [span] 4s
  ask [chat] 1s 5>0
`},
		"one call a request": {anyOrder: true, text: `
{"run_id": "r", "span_id": "s", "name": "ask", "ts": 1790000001, "input_tokens": 1}
{"run_id": "r", "span_id": "s", "name": "ask", "ts": 1790000002, "input_tokens": 2}
{"run_id": "r", "span_id": "s", "name": "ask", "ts": 1790000003, "input_tokens": 4}
{"run_id": "r", "span_id": "s", "name": "ask", "ts": 1790000001, "input_tokens": 1}
{"run_id": "r", "span_id": "s", "name": "ask", "ts": 1790000002, "input_tokens": 2}`,
			want: "ask [chat] 1>0\nask [chat] 2>0\nask [chat] 4>0\n"},
		"updates of one span": {anyOrder: true, text: `
{"run_id": "r", "span_id": "s", "name": "ask", "start": 1790000001, "status": "running", "input_tokens": 1}
{"run_id": "r", "span_id": "s", "name": "ask", "start": 1790000001, "end": 1790000002, "input_tokens": 4}
{"run_id": "r", "span_id": "s", "name": "ask", "start": 1790000001, "end": 1790000003, "input_tokens": 5, "output_tokens": 2}`,
			want: "ask [chat] 2s 5>2\n"},
		"a root that logs its growing sum": {anyOrder: true, text: `
{"trace_id": "t", "span_id": "s", "parent_id": null, "name": "ask", "level": "info", "input_tokens": 1}
{"trace_id": "t", "span_id": "s", "parent_id": null, "name": "ask", "level": "info", "input_tokens": 3}`,
			want: "ask [chat] 3>0\n"},
		"calls logged inside one span": {anyOrder: true, text: `
{"trace_id": "t", "span_id": "s", "msg": "asked", "model": "m", "ts": 1790000001, "input_tokens": 1}
{"trace_id": "t", "span_id": "s", "msg": "asked", "model": "m", "ts": 1790000001, "input_tokens": 1}
{"trace_id": "t", "span_id": "s", "msg": "asked", "model": "m", "ts": 1790000002, "input_tokens": 2, "output_tokens": 1}
{"trace_id": "t", "span_id": "s", "msg": "asked", "model": "m", "ts": 1790000002, "input_tokens": 2, "output_tokens": 3}
{"trace_id": "t", "span_id": "s", "msg": "asked", "model": "m", "ts": 1790000003, "input_tokens": 4}
{"trace_id": "t", "span_id": "s", "name": "request", "start": 1790000000, "end": 1790000004}`, want: `
request [span] 4s
  chat m [chat] 1>0
  chat m [chat] 2>3
  chat m [chat] 4>0
`},
		"runs that name their parents": {anyOrder: true, text: `
{"run_id": "b", "parent_run_id": "a", "name": "ask", "model": "m", "input_tokens": 5}
{"run_id": "c", "parent_run_id": "b", "name": "aside", "model": "m", "input_tokens": 2}
{"run_id": "a", "parent_run_id": null, "name": "chain", "input_tokens": 5}`, want: `
aside [chat] 2>0
chain [span]
  ask [chat] 5>0
`},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := ingesttest.Live(t, c.text)
			ingesttest.Expect(t, snapshot, c.want)
			want := snapshot.Totals()
			if got := ingesttest.Text(t, c.text, c.text).Snapshot.Totals(); got != want {
				t.Errorf("a copy made %+v of %+v", got, want)
			}
			lines, random := strings.Split(c.text, "\n"), rand.New(rand.NewPCG(1, 2))
			for i := 0; c.anyOrder && i < 30; i++ {
				random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
				if got := ingesttest.Text(t, strings.Join(lines, "\n")).Snapshot.Totals(); got != want {
					t.Fatalf("%+v, want %+v, from\n%s", got, want, strings.Join(lines, "\n"))
				}
			}
		})
	}
}

func TestARequestsCallIsKnownWithoutItsText(t *testing.T) {
	for key, want := range map[string]int64{"trace_id": 10, "run_id": 15} {
		line := `{"` + key + `": "x", "input_tokens": 5`
		if got := ingesttest.Text(t, line+`, "prompt": "a"}`+"\n"+line+`, "prompt": "b"}`, line+"}").Snapshot.Totals().Input; got != want {
			t.Errorf("%s: %d tokens, want %d", key, got, want)
		}
	}
}

func TestCostInTwoParts(t *testing.T) {
	for keys, want := range map[string]float64{
		`"input_cost": 0.25, "output_cost": 0.5`: 0.75, `"input_cost": 0.25, "output_cost": 0.5, "cost": 2`: 2, `"input_cost": 0.25`: 0,
	} {
		if got := ingesttest.Text(t, `{"input_tokens": 1, "output_tokens": 1, `+keys+`}`).Snapshot.Totals().Cost; got != want {
			t.Errorf("%s: cost = %v, want %v", keys, got, want)
		}
	}
}

func TestGeminisThinkingInItsTotalAlone(t *testing.T) {
	const counts = `"usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 160}}`
	for line, want := range map[string][2]int64{
		`{"model": "gemini-2.5-flash", ` + counts:                                           {60, 50},
		`{"model": "gpt-4o", ` + counts:                                                     {10, 0},
		`{"object": "chat.completion", "choices": [], "model": "gemini-2.5-pro", ` + counts: {60, 50},
		`{"usageMetadata": {"promptTokenCount": 90, "toolUsePromptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 160}}`: {60, 50},
		`{"usageMetadata": {"promptTokenCount": 100, "thoughtsTokenCount": 50, "totalTokenCount": 150}}`:                                 {50, 50},
	} {
		if got := ingesttest.Text(t, line).Snapshot.Totals(); got.Input != 100 || [2]int64{got.Output, got.Reasoning} != want {
			t.Errorf("%s: %+v, want %v", line, got, want)
		}
	}
}

func TestEveryLogOfASpanIsInItsDetails(t *testing.T) {
	var logs strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&logs, `{"trace_id": "t", "level": "info", "message": "line %d"}`+"\n", i)
	}
	snapshot := ingesttest.Text(t, `{"trace_id": "t", "span_id": "a", "name": "root"}`, logs.String(), logs.String()).Snapshot
	if detail, err := ingesttest.Named(t, snapshot, "root").Detail(); err != nil || len(detail.Events) != 5000 {
		t.Errorf("%d logs (%v), want 5000", len(detail.Events), err)
	}
}
