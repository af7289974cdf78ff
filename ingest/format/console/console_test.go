package console_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const pythonLog = `Q: where is my order?
2026-10-05T14:00:02+00:00 WARN finish_reason=length
{'top_k': 5}
{
    "name": "generate",
    "context": {"trace_id": "0x0af7651916cd43dd8448eb211c80319c", "span_id": "0x00000000000000b2", "trace_state": "[]"},
    "parent_id": "0x00000000000000b1",
    "start_time": "2026-10-05T14:00:01.000000Z",
    "end_time": "2026-10-05T14:00:02.500000Z",
    "status": {"status_code": "UNSET"},
    "attributes": {"model_name": "llama3.2", "prompt_tokens": 90, "completion_tokens": 7, "finish_reason": "length", "prompt": "hello"},
    "links": [{"context": {"trace_id": "0x1af7651916cd43dd8448eb211c80319c", "span_id": "0x00000000000000c1"}, "attributes": {"why": "retry"}}],
    "resource": {"attributes": {"service.name": "shop"}, "schema_url": ""}
}
[planner] in=90 out=7
{"level": "info", "message": "cache miss", "trace_id": "0af7651916cd43dd8448eb211c80319c", "span_id": "00000000000000b2"}
{
    "name": "handle",
    "context": {"trace_id": "0x0af7651916cd43dd8448eb211c80319c", "span_id": "0x00000000000000b1"},
    "parent_id": null,
    "start_time": "2026-10-05T14:00:00.000000Z",
    "end_time": "2026-10-05T14:00:03.000000Z",
    "status": {"status_code": "ERROR", "description": "TimeoutError: no answer"},
    "attributes": {},
    "events": [{"name": "retry", "timestamp": "2026-10-05T14:00:02.900000Z", "attributes": {"attempt": 2}}],
    "resource": {"service.name": "shop"}
}
`

func TestPythonSpansAmongPrints(t *testing.T) {
	snapshot := ingesttest.Text(t, pythonLog).Snapshot
	ingesttest.Expect(t, snapshot, `
handle [span] 3s failed:TimeoutError
  generate [chat] 1.5s 90>7 length
`)
	ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "generate"), "prompt=hello (hidden)", "service.name=shop",
		"link: link.span_id=00000000000000c1", "link: why=retry", "log: message=cache miss")
	ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "handle"),
		"status.message=TimeoutError: no answer", "retry: attempt=2", "service.name=shop")
}

func TestPythonSpanWithoutAnID(t *testing.T) {
	update := ingesttest.Text(t, `{"span_id": "s"}`+"\n"+`{"context": {"trace_id": "0x01"}, "status": {"status_code": "OK"}}`)
	ingesttest.ExpectProblem(t, update, 2, "no trace id or no span id")
}

func TestGoSpans(t *testing.T) {
	const trace = `"TraceID":"0af7651916cd43dd8448eb211c80319c"`
	snapshot := ingesttest.Text(t, `
{"Name":"chat gpt-4o","SpanContext":{`+trace+`,"SpanID":"00000000000000b2"},"Parent":{"SpanID":"00000000000000b1"},"StartTime":"2026-10-05T16:00:00+02:00","EndTime":"2026-10-05T16:00:01+02:00","Attributes":[{"Key":"gen_ai.usage.input_tokens","Value":{"Type":"INT64","Value":12}},{"Key":"gen_ai.response.finish_reasons","Value":{"Type":"STRINGSLICE","Value":["stop"]}}],"Events":null,"Status":{"Code":2},"InstrumentationScope":{"Name":"agent"}}
{"Name":"handle","SpanContext":{`+trace+`,"SpanID":"00000000000000b1"},"Parent":{"SpanID":"0000000000000000"},"StartTime":"0001-01-01T00:00:00Z","EndTime":"0001-01-01T00:00:00Z","Attributes":null,"Events":[{"Name":"exception","Attributes":[{"Key":"exception.type","Value":{"Type":"STRING","Value":"*url.Error"}}]}],"Status":{"Code":"Error","Description":"refused"}}
`).Snapshot
	ingesttest.Expect(t, snapshot, `
handle [span] failed:*url.Error
  chat gpt-4o [chat] 1s 12>0 stop
`)
	ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "chat gpt-4o"), "otel.scope.name=agent")
}
