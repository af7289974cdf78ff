package langfuse_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const observations = `[
 {"id":"g","traceId":"t1","parentObservationId":"w","type":"GENERATION","name":"call","model":"gpt-4o","startTime":"2026-10-05T14:00:01Z","endTime":"2026-10-05T14:00:02Z",
  "usageDetails":{"input":60,"input_cache_read":40,"output":5,"output_reasoning":15,"total":120},"costDetails":{"total":0.25},
  "input":"[{\"role\":\"user\",\"content\":\"Hi\"}]","metadata":"{\"attributes\":{\"ai.response.finishReason\":\"length\",\"ai.usage.promptTokens\":\"1\"}}"},
 {"id":"w","traceId":"t1","parentObservationId":null,"type":"GENERATION","name":"wrapper","startTime":"2026-10-05T14:00:00Z","endTime":"2026-10-05T14:00:03Z",
  "usageDetails":{"input":14,"output":43},"totalCost":0},
 {"id":"f","traceId":"t1","parentObservationId":"w","type":"TOOL","name":"lookup","startTime":"2026-10-05T14:00:02Z","endTime":null,"level":"ERROR","statusMessage":"no such order"},
 {"id":"e","traceId":"t1","parentObservationId":"w","type":"EVENT","name":"note","startTime":"2026-10-05T14:00:03Z","endTime":null}]`

const traceFields = `"id":"t1","name":"support","sessionId":"chat-7","userId":"u-42","input":"\"Where is it?\""`

func TestEveryLayout(t *testing.T) {
	for text, hasTrace := range map[string]bool{
		`{"trace":{` + traceFields + `,"observations":[]},"observations":` + observations + `}`:                   true,
		`{"trace":{` + traceFields + `,"observations":` + observations + `},"observations":` + observations + `}`: true,
		`{"trace":{` + traceFields + `,"observations":` + observations + `},"observations":[]}`:                   true,
		`{` + traceFields + `,"observations":` + observations + `}`:                                               true,
		`{"data":` + observations + `,"meta":{"page":1}}`:                                                         false,
	} {
		snapshot := ingesttest.Text(t, text).Snapshot
		ingesttest.Expect(t, snapshot, `
wrapper [chat] 3s
  call [chat] 1s 100>20 length
  lookup [tool] failed running
  note [event]
`)
		call := ingesttest.Named(t, snapshot, "call")
		if usage := call.Usage(); usage.CacheRead != 40 || usage.Reasoning != 15 || call.Cost() != 0.25 || (call.Session() == "chat-7") != hasTrace {
			t.Errorf("%+v, $%v, session %q", usage, call.Cost(), call.Session())
		}
		ingesttest.ExpectDetails(t, call, `input=[{"role":"user","content":"Hi"}] (hidden)`)
		ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "lookup"), "status.message=no such order")
		if hasTrace {
			ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "wrapper"), "langfuse.trace.input=Where is it? (hidden)")
		}
	}
}

func TestTraceIsTheRootOfSeveralObservations(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Text(t, `{`+traceFields+`,"observations":[
	 {"id":"a","type":"RETRIEVER","name":"search","startTime":"2026-10-05T14:00:00Z","endTime":"2026-10-05T14:00:01Z"},
	 {"id":"b","type":"GENERATION","name":"answer","startTime":"2026-10-05T14:00:01Z","endTime":"2026-10-05T14:00:02Z",
	  "usage":{"input":9,"output":2,"total":11,"unit":"TOKENS"},"output":{"choices":[{"finish_reason":"content_filter"}]}}]}`).Snapshot, `
support [workflow] 2s
  search [retrieval] 1s
  answer [chat] 1s 9>2 filtered
`)
}

func TestBulkExport(t *testing.T) {
	const common = `"trace_id":"t1","parent_observation_id":"","type":"GENERATION","provided_model_name":"gpt-4o","start_time":"2026-10-05 14:00:00.000000","end_time":"2026-10-05 14:00:01.000000"`
	snapshot := ingesttest.Text(t, `
{"id":"a","name":"apart",`+common+`,"usage_details":{"input":10,"cache_read_input_tokens":5,"cache_creation_input_tokens":2,"output":3}}
{"id":"b","name":"overlapping",`+common+`,"usage_details":{"input":10,"input_cached_tokens":5,"output":3,"total":13}}
{"id":"c","name":"subset",`+common+`,"usage_details":{"input":10,"prompt_details.cache_read":5,"output":3}}
`).Snapshot
	ingesttest.Expect(t, snapshot, `
apart [chat] 1s 17>3
overlapping [chat] 1s 10>3
subset [chat] 1s 10>3
`)
	if totals := snapshot.Totals(); totals.CacheRead != 15 || totals.CacheWrite != 2 || totals.Cost == 0 {
		t.Errorf("%+v", totals)
	}
}

func TestScoreIsNoSpan(t *testing.T) {
	snapshot := ingesttest.Text(t, observations,
		`{"id":"s","trace_id":"t1","observation_id":"g","name":"helpful","value":0.5,"data_type":"NUMERIC","source":"API"}`).Snapshot
	if spans := snapshot.Totals().Spans; spans != 4 {
		t.Errorf("%d spans", spans)
	}
	ingesttest.ExpectScores(t, snapshot, "call: helpful 0.5")
}

func TestCountsOfOlderReleases(t *testing.T) {
	snapshot := ingesttest.Text(t, `{"id":"a","traceId":"t","parentObservationId":null,"type":"GENERATION","name":"ask",
		"startTime":"2026-10-05T09:00:00Z","endTime":"2026-10-05T09:00:01Z","usageDetails":{},"usage":{"input":9,"output":2},
		"metadata":{"attributes":{"ai.usage.reasoningTokens":"{\"intValue\":0}"}}}`).Snapshot
	ingesttest.Expect(t, snapshot, "ask [chat] 1s 9>2\n")
}
