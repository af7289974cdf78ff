package openaiagents_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const traceRecord = `{"object":"trace","id":"trace_1","workflow_name":"shop","group_id":"chat-7","metadata":{"tier":"gold"}}`

func span(id, parent, from, to, data string) string {
	return `{"object":"trace.span","trace_id":"trace_1","id":"` + id + `","parent_id":` + parent +
		`,"started_at":"2026-10-05T14:00:0` + from + `+00:00","ended_at":"2026-10-05T14:00:0` + to + `+00:00","span_data":` + data + `}`
}

var spans = []string{
	span("g1", `"a1"`, "0", "1", `{"type":"generation","model":"gpt-4o","input":[{"role":"user","content":"Hi"}],
		"output":[{"object":"response","status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"usage":{"input_tokens":90}}],
		"usage":{"input_tokens":90,"output_tokens":9,"input_tokens_details":{"cached_tokens":40}}},"error":null`),
	span("h", `"a1"`, "1", "2", `{"type":"handoff","from_agent":"triage","to_agent":"refunds"}`),
	span("a1", "null", "0", "2", `{"type":"agent","name":"triage"}`),
	span("r", `"t"`, "2", "3", `{"type":"response","response_id":"resp_1","usage":{"input_tokens":50,"output_tokens":5}}`),
	span("f", `"t"`, "3", "4", `{"type":"function","name":"lookup","input":"{\"id\":7}","output":"oops"},
		"error":{"message":"Error running tool","data":{"error":"timed out"}}`),
	span("t", `"a2"`, "2", "4", `{"type":"custom","name":"turn","data":{"sdk_span_type":"turn","usage":{"input_tokens":50,"output_tokens":5}}}`),
	span("gr", `"a2"`, "4", "5", `{"type":"guardrail","name":"no_pii","triggered":true}`),
	span("x", `"a2"`, "5", "6", `{"type":"something_new"}`),
	span("a2", "null", "2", "6", `{"type":"agent","name":"refunds"}`),
}

const agents = `
  triage [agent] 2s
    chat gpt-4o [chat] 1s 90>9 length
    handoff to refunds [handoff] 1s
  refunds [agent] 4s
    turn [turn] 2s
      chat [chat] 1s 50>5
      lookup [tool] 1s failed
    no_pii [guardrail] 1s
    something_new [span] 1s
`

func TestEveryLayout(t *testing.T) {
	list := strings.Join(spans, ",") + "," + traceRecord
	for _, text := range []string{traceRecord + "\n" + strings.Join(spans, "\n"), "[" + list + "]", `{"data":[` + list + "]}"} {
		snapshot := ingesttest.Text(t, text).Snapshot
		ingesttest.Expect(t, snapshot, "shop [workflow] 6s"+agents)
		if totals := snapshot.Totals(); int(totals.Spans) != len(spans) || totals.CacheRead != 40 {
			t.Errorf("%+v", totals)
		}
		tool := ingesttest.Named(t, snapshot, "lookup")
		if tool.Session() != "chat-7" || tool.Agent() != "refunds" || !ingesttest.Named(t, snapshot, "no_pii").Tripped() {
			t.Errorf("session %q, agent %q, or the guardrail did not trip", tool.Session(), tool.Agent())
		}
		ingesttest.ExpectDetails(t, tool, `gen_ai.tool.call.arguments={"id":7} (hidden)`, "status.message=timed out")
	}
}

func TestSpansWithoutTheirTraceRecord(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Text(t, strings.Join(spans, "\n")).Snapshot, "workflow [workflow] 6s"+agents)
}

func TestSpanDumpedAtItsStartIsRunning(t *testing.T) {
	snapshot := ingesttest.Text(t, `{"object":"trace.span","trace_id":"t","id":"a","started_at":"2026-10-05T14:00:00Z","ended_at":null,"span_data":{"type":"agent","name":"triage"}}`).Snapshot
	if !ingesttest.Named(t, snapshot, "triage").Running() {
		t.Error(ingesttest.Outline(snapshot))
	}
}
