package langsmith_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const (
	usage       = `"usage_metadata":{"input_tokens":80,"output_tokens":6,"input_token_details":{"cache_read":50}}`
	callOutputs = `"outputs":{"generations":[[{"generation_info":{"finish_reason":"length"},"message":{"kwargs":{` + usage + `}}}]],"llm_output":{"model_name":"gpt-4o-mini"}}`
	metadata    = `"extra":{"metadata":{"ls_model_name":"deployment","ls_provider":"openai","thread_id":"chat-7"}}`

	graphPost  = `"id":"r1","name":"graph","run_type":"chain","start_time":"2026-10-05T14:00:00","session_id":"p-1","session_name":"shop"`
	callPost   = `"id":"r2","name":"call","run_type":"llm","start_time":"2026-10-05T14:00:01","inputs":{"prompt":"Hi"},` + metadata
	parsePost  = `"id":"r3","name":"parse","run_type":"parser","start_time":"2026-10-05T14:00:02"`
	graphPatch = `"end_time":"2026-10-05T14:00:04","prompt_tokens":80,"completion_tokens":6,"total_cost":"0.5"`
	callPatch  = `"end_time":"2026-10-05T14:00:02",` + callOutputs
	parsePatch = `"end_time":"2026-10-05T14:00:03","error":"KeyError('x')\n\nTraceback","outputs":{` + usage + `}`

	graphOrder = `"dotted_order":"20261005T140000000000Zr1"`
	callOrder  = `"dotted_order":"20261005T140000000000Zr1.20261005T140001000000Zr2"`
	parseOrder = `"dotted_order":"20261005T140000000000Zr1.20261005T140002000000Zr3"`
)

func run(parts ...string) string { return "{" + strings.Join(parts, ",") + "}" }

func TestEveryLayout(t *testing.T) {
	posts := []string{run(graphPost, graphOrder), run(callPost, callOrder), run(parsePost, parseOrder)}
	patches := []string{run(`"id":"r2"`, callPatch), run(`"id":"r3"`, parsePatch), run(`"id":"r1"`, graphPatch)}
	for _, text := range []string{
		run(graphPost, graphPatch, graphOrder) + "\n" + run(callPost, callPatch, callOrder) + "\n" + run(parsePost, parsePatch, parseOrder),
		run(graphPost, graphPatch, `"child_runs":[`+run(callPost, callPatch)+","+run(parsePost, parsePatch)+"]"),
		`{"post":[` + strings.Join(posts, ",") + `],"patch":[` + strings.Join(patches, ",") + `]}`,
		strings.Join(posts, "\n") + "\n" + strings.ReplaceAll(strings.Join(patches, "\n"), `{"id"`, `{"operation":"patch","id"`),
	} {
		snapshot := ingesttest.Text(t, text).Snapshot
		ingesttest.Expect(t, snapshot, `
graph [workflow] 4s
  call [chat] 1s 80>6 length
  parse [span] 1s failed:KeyError
`)
		call := ingesttest.Named(t, snapshot, "call")
		if call.Model() != "gpt-4o-mini" || call.Session() != "chat-7" || call.Project() != "shop" || call.Usage().CacheRead != 50 {
			t.Errorf("model %q, session %q, project %q, %+v", call.Model(), call.Session(), call.Project(), call.Usage())
		}
		ingesttest.ExpectDetails(t, call, `inputs={"prompt":"Hi"} (hidden)`)
	}
}

func TestPostWithoutItsPatchIsRunning(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Text(t, run(graphPost, graphOrder)).Snapshot, "graph [workflow] running\n")
}

func TestExportedCountsAndCost(t *testing.T) {
	snapshot := ingesttest.Text(t, `[{"id":"r","name":"call","run_type":"llm","start_time":1791208801000,"end_time":1791208802000,
		"prompt_tokens":8,"completion_tokens":2,"total_cost":"0.125","outputs":{"choices":[{"finish_reason":"stop"}]}}]`).Snapshot
	ingesttest.Expect(t, snapshot, "call [chat] 1s 8>2 stop\n")
	if snapshot.Totals().Cost != 0.125 {
		t.Errorf("%+v", snapshot.Totals())
	}
}
