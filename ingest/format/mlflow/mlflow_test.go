package mlflow_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const (
	rootAttributes = `"name":"agent","attributes":{"mlflow.traceRequestId":"\"tr-1\"","mlflow.spanType":"\"AGENT\"","note":"not JSON"}`
	callAttributes = `"name":"call","attributes":{"mlflow.traceRequestId":"\"tr-1\"","mlflow.spanType":"\"CHAT_MODEL\"","mlflow.llm.model":"\"gpt-4o\"","batch_size":"1",
	 "mlflow.chat.tokenUsage":"{\"input_tokens\": 4, \"output_tokens\": 3, \"cache_read_input_tokens\": 20}","mlflow.llm.cost":"{\"total_cost\": 0.5}",
	 "mlflow.spanInputs":"\"Hi\"","mlflow.spanOutputs":"{\"choices\": [{\"finish_reason\": \"length\"}]}"}`
	metadata = `{"mlflow.trace.session":"chat-7","mlflow.user":"dev","mlflow.trace.tokenUsage":"{\"input_tokens\": 4}"}`

	version3 = `{"info":{"trace_id":"tr-0af7651916cd43dd8448eb211c80319c","trace_metadata":` + metadata + `},"data":{"spans":[
	 {"trace_id":"CvdlGRbNQ92ESOshHIAxnA==","span_id":"AAAAAAAAALE=","start_time_unix_nano":1791208800000000000,"end_time_unix_nano":1791208803000000000,
	  "status":{"code":"STATUS_CODE_ERROR","message":"ValueError: bad"},` + rootAttributes + `},
	 {"trace_id":"tr-0af7651916cd43dd8448eb211c80319c","span_id":"00000000000000b2","parent_span_id":"00000000000000b1",
	  "start_time_unix_nano":1791208801000000000,"end_time_unix_nano":1791208802000000000,"status":{"code":"OK"},` + callAttributes + `}]}}`
	version2 = `{"info":{"request_id":"tr-1","request_metadata":` + metadata + `},"data":{"spans":[
	 {"context":{"trace_id":"0x0af7651916cd43dd8448eb211c80319c","span_id":"0x00000000000000b1"},"parent_id":null,"start_time":1791208800000000000,
	  "end_time":1791208803000000000,"status_code":"ERROR","status_message":"ValueError: bad",` + rootAttributes + `},
	 {"context":{"trace_id":"0af7651916cd43dd8448eb211c80319c","span_id":"00000000000000b2"},"parent_id":"0x00000000000000b1",
	  "start_time":1791208801000000000,"end_time":1791208802000000000,"status_code":"OK",` + callAttributes + `}]}}`
)

func TestBothVersionsAreTheSameTrace(t *testing.T) {
	for _, texts := range [][]string{{version3}, {version2}, {version2, version3}} {
		snapshot := ingesttest.Text(t, texts...).Snapshot
		ingesttest.Expect(t, snapshot, `
agent [agent] 3s failed:ValueError
  call [chat] 1s 24>3 length
`)
		call := ingesttest.Named(t, snapshot, "call")
		if call.Model() != "gpt-4o" || call.Session() != "chat-7" || call.User() != "" || call.Cost() != 0.5 {
			t.Errorf("model %q, session %q, user %q, $%v", call.Model(), call.Session(), call.User(), call.Cost())
		}
		ingesttest.ExpectDetails(t, call, "mlflow.spanInputs=Hi (hidden)", "batch_size=1")
		ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "agent"), "note=not JSON")
	}
}

func TestCountsThatOnlyTheReplyHas(t *testing.T) {
	snapshot := ingesttest.Text(t, `{"info":{"request_id":"r"},"data":{"spans":[{"name":"ask","context":{"trace_id":"t","span_id":"a"},
		"attributes":{"mlflow.spanType":"\"CHAT_MODEL\"",
		"mlflow.spanOutputs":"{\"model\":\"gpt-4o\",\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":2}}"}}]}}`).Snapshot
	if totals := snapshot.Totals(); totals.Input != 9 || totals.Output != 2 || totals.Unpriced != 0 {
		t.Errorf("%+v", totals)
	}
}
