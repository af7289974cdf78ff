package jaeger_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const trace = `{"traceID":"00000000000000a1","spans":[
 {"traceID":"00000000000000a1","spanID":"00000000000000b2","operationName":"chat gpt-4o","startTime":1791200001000000,"duration":1500000,"processID":"p2",
  "references":[{"refType":"CHILD_OF","traceID":"00000000000000ff","spanID":"00000000000000c1"},
   {"refType":"FOLLOWS_FROM","traceID":"00000000000000a1","spanID":"00000000000000b3"},
   {"refType":"CHILD_OF","traceID":"00000000000000a1","spanID":"00000000000000b1"}],
  "tags":[{"key":"gen_ai.usage.input_tokens","type":"int64","value":80},{"key":"error","type":"bool","value":false},
   {"key":"gen_ai.response.finish_reasons","type":"string","value":"[\"length\"]"}]},
 {"traceID":"00000000000000a1","spanID":"00000000000000b3","operationName":"fetch","startTime":1791200003000000,"duration":0,"processID":"p1",
  "references":[{"refType":"FOLLOWS_FROM","traceID":"00000000000000a1","spanID":"00000000000000b1"}],
  "tags":[{"key":"error","type":"string","value":"true"}],
  "logs":[{"timestamp":1791200003000000,"fields":[{"key":"event","value":"exception"},{"key":"exception.type","value":"OSError"}]}]},
 {"traceID":"00000000000000a1","spanID":"00000000000000b4","parentSpanID":"00000000000000b1","operationName":"save","startTime":1791200003500000,"duration":1000,
  "processID":"p1","tags":[{"key":"otel.status_code","value":"ERROR"},{"key":"otel.status_description","value":"disk full"}]},
 {"traceID":"00000000000000a1","spanID":"00000000000000b1","parentSpanID":"0","operationName":"handle","startTime":1791200000000000,"duration":4000000,"processID":"p1"}],
 "processes":{"p1":{"serviceName":"shop"},"p2":{"serviceName":"gateway","tags":[{"key":"host.name","value":"box"}]}}}`

func TestEveryLayout(t *testing.T) {
	for _, text := range []string{trace, `{"data":` + trace + `}`, `{"data":[` + trace + `],"total":0,"errors":null}`} {
		snapshot := ingesttest.Text(t, text).Snapshot
		ingesttest.Expect(t, snapshot, `
handle [span] 4s
  chat gpt-4o [chat] 1.5s 80>0 length
  fetch [span] failed:OSError
  save [span] 1ms failed
`)
		ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "chat gpt-4o"),
			"service.name=gateway", "host.name=box", "link: link.span_id=00000000000000c1")
		ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "save"), "otel.status_description=disk full")
	}
}

func TestSpanWithoutAnID(t *testing.T) {
	ingesttest.ExpectProblem(t, ingesttest.Text(t, `{"data":[{"traceID":"a1","spans":[{"operationName":"x"},{"spanID":"b1"}],"processes":{}}]}`), 1, "Jaeger")
}
