package phoenix_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const (
	root = `{"id":"U3Bhbjox","name":"agent","span_kind":"AGENT","context":{"trace_id":"a1","span_id":"b1"},"parent_id":null,
	 "start_time":"2026-10-05T14:00:00+00:00","end_time":"2026-10-05T14:00:03+00:00","status_code":"ERROR","status_message":"gave up",
	 "events":[{"name":"exception","timestamp":"2026-10-05T14:00:03+00:00","attributes":{"exception.type":"ValueError"}}]}`
	call = `{"name":"call","span_kind":"LLM","context":{"trace_id":"a1","span_id":"b2"},"parent_id":"b1",
	 "start_time":"2026-10-05T14:00:01+00:00","end_time":"2026-10-05T14:00:02+00:00","status_code":"OK","attributes":`
	flat   = call + `{"llm.token_count.prompt":30,"llm.token_count.completion":4,"input.value":"Hi","output.value":"{\"stop_reason\":\"max_tokens\"}"}}`
	nested = call + `{"llm":{"token_count":{"prompt":30,"completion":4}},"input":{"value":"Hi"},"output":{"value":"{\"stop_reason\":\"max_tokens\"}"}}}`
	row    = `{"name":"call","span_kind":"LLM","context.trace_id":"a1","context.span_id":"b2","parent_id":"b1","start_time":1791208801000,
	 "end_time":1791208802000,"attributes.llm.token_count.prompt":30.0,"attributes.llm.token_count.completion":4.0,"attributes.tool.name":null,
	 "attributes.llm.finish_reason":"length","attributes.input.value":"Hi"}`
)

func TestEveryLayout(t *testing.T) {
	for _, text := range []string{
		flat + "\n" + root,
		`{"data":[` + nested + "," + root + `],"next_cursor":null}`,
		`{"traceId":"a1","spans":[` + flat + "," + root + `]}`,
		"[" + row + "," + root + "]",
	} {
		snapshot := ingesttest.Text(t, text).Snapshot
		ingesttest.Expect(t, snapshot, `
agent [agent] 3s failed:ValueError
  call [chat] 1s 30>4 length
`)
		ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "call"), "input.value=Hi (hidden)")
		ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "agent"), "status.message=gave up")
	}
}
