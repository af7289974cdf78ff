package flat_test

import (
	"fmt"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

func TestShapes(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"common spellings": {`
{"traceId": "t", "spanId": "b", "parentSpanId": "a", "operation": "ask", "latency_ms": 250, "timestamp": 1790000001.5, "usage": {"prompt_tokens": "12", "completion_tokens": 3.0}, "stop_reason": "MAX_TOKENS"}
{"trace_id": "t", "id": "a", "parent": null, "name": "handle", "type": "agent", "start": 1790000000000, "end": 1790000002000}
{"trace_id": "t", "span_id": "c", "parent_id": "a", "started_at": "2026-09-21T14:13:21.6+00:00", "duration": "0.3s", "attributes": {"tool_name": "search", "success": false, "name": "not the span's"}}`, `
handle [agent] 2s
  ask [chat] 250ms 12>3 length
  search [tool] 300ms failed
`},
		"steps without span ids": {`
{"run_id": "r", "action": "plan", "model": "m", "in_tokens": 5, "out_tokens": 1, "duration_s": 2}
{"run_id": "r", "action": "act", "error": {"type": "Timeout", "message": "took too long"}}
{"run_id": "r", "action": "retry", "error": null, "status": "ok"}
{"unrelated": true}`, `
r [workflow]
  plan [chat] 2s 5>1
  act [span] failed:Timeout
  retry [span]
`},
		"nested spans": {`{"trace_id": "t", "spans": [{"name": "root", "children": [{"name": "chat m", "input_tokens": 2}, {"id": 7, "name": "x", "status": "error"}]}]}`, `
root [span]
  chat m [chat] 2>0
  x [span] failed
`},
		"running spans": {`
{"trace_id": "t", "span_id": "a", "name": "open", "start_time": "2026-10-05T09:00:00Z", "end_time": null}
{"trace_id": "t", "span_id": "b", "parent_id": "a", "name": "instant", "ts": "2026-10-05T09:00:01Z"}`, `
open [span] running
  instant [span]
`},
		"times from the start of the run": {`{"span_id": "a", "name": "a", "start_ms": 0, "end_ms": 410}`, "a [span] 410ms\n"},
		"the numbers say what is beside what": {`
{"span_id": "a", "name": "cache", "input_tokens": 10, "cached_tokens": 90, "output_tokens": 1}
{"span_id": "b", "name": "both", "input_tokens": 100, "cached_tokens": 20, "output_tokens": 10, "reasoning_tokens": 5, "total_tokens": 135}
{"span_id": "c", "name": "neither", "input_tokens": 100, "cached_tokens": 20, "output_tokens": 10, "reasoning_tokens": 5, "total_tokens": 110}
{"span_id": "d", "name": "no call", "input_tokens": 0, "output_tokens": NaN}
{"span_id": "e", "name": "no usage", "model": "m", "input_tokens": 0, "score": -Infinity,}`, `
cache [chat] 100>1
both [chat] 120>15
neither [chat] 100>10
no call [span]
no usage [chat] 0>0
`},
	} {
		t.Run(name, func(t *testing.T) {
			update := ingesttest.Text(t, c.text)
			ingesttest.Expect(t, update.Snapshot, c.want)
			if len(update.Problems) > 0 {
				t.Error(update.Problems)
			}
		})
	}
}

func TestKeyValueLines(t *testing.T) {
	snapshot := ingesttest.Text(t, `2026-09-15T14:03:22Z ERROR finish_reason=content_filter query_hash=a3f9
2026-09-15T14:03:23.12Z [INFO] answered model=m input_tokens=4 note="two words"
2026-09-15T14:03:24Z INFO retries=2
`).Snapshot
	if totals := snapshot.Totals(); totals.Spans != 2 || totals.Filtered != 1 || totals.Errors != 0 || totals.Input != 4 {
		t.Fatalf("%+v", totals)
	}
	detail, _ := snapshot.Trace(0).Span(2).Detail()
	if note, _ := modeltest.Attribute(detail, "note"); note != "two words" || detail.First(field.Message) != "answered" {
		t.Errorf("%+v", detail)
	}
}

func TestLogsAttach(t *testing.T) {
	snapshot := ingesttest.Text(t, `
{"trace_id": "t", "span_id": "b", "level": "error", "message": "slow", "error": "x", "ts": 1790000001}
{"trace_id": "t", "level": "info", "msg": "began"}
{"trace_id": "t", "span_id": "a", "name": "root"}
{"trace_id": "t", "span_id": "b", "parent_id": "a", "name": "child"}`).Snapshot
	ingesttest.Expect(t, snapshot, "root [span]\n  child [span]\n")
	for position, want := range []string{"began", "slow"} {
		if detail, _ := snapshot.Trace(0).Span(position).Detail(); len(detail.Events) != 1 || detail.First(field.Message) != want {
			t.Errorf("%+v", detail)
		}
	}
}

func TestSpanIDsWithoutATraceBelongToTheirFile(t *testing.T) {
	file := func(tokens int) string {
		return `{"span_id": "a"}` + "\n" + fmt.Sprintf(`{"span_id": "b", "parent_id": "a", "input_tokens": %d}`, tokens)
	}
	want := model.Totals{Input: 3, Traces: 2, Spans: 4, Calls: 2, Unpriced: 2}
	if got := ingesttest.Text(t, file(1), file(2), file(1)).Snapshot.Totals(); got != want {
		t.Errorf("%+v", got)
	}
}
