package zipkin_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func span(id, rest string) string {
	return `{"traceId":"00000000000000a1","id":"00000000000000` + id + `","localEndpoint":{"serviceName":"shop"},` + rest + `}`
}

var spans = []string{
	span("b1", `"name":"handle","kind":"SERVER","shared":true,"timestamp":1791200000000000,"duration":9000000`),
	span("b2", `"parentId":"00000000000000b1","name":"post","kind":"CLIENT","timestamp":1791200001000000,"duration":5000000,"tags":{"error":""}`),
	span("b2", `"parentId":"00000000000000b1","name":"serve","kind":"SERVER","shared":true,"timestamp":1791200002000000,"duration":3000000`),
	span("b3", `"parentId":"00000000000000b2","name":"chat gpt-4o","timestamp":1791200003000000,"duration":1000000,
		"tags":{"gen_ai.usage.input_tokens":"70","gen_ai.response.finish_reasons":"[\"stop\"]"},
		"annotations":[{"timestamp":1791200003100000,"value":"\"gen_ai.choice\":{\"message\":\"Hi\"}"}]`),
	span("b4", `"parentId":"00000000000000b1","name":"lone server","kind":"SERVER","shared":true,"timestamp":1791200007000000,"tags":{"error":"no route"}`),
}

func TestSharedIDsInAnyOrderAndAcrossFiles(t *testing.T) {
	random, shuffled := rand.New(rand.NewPCG(1, 2)), slices.Clone(spans)
	for range 30 {
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		snapshot := ingesttest.Text(t, "["+strings.Join(shuffled[:2], ",")+"]", "[["+strings.Join(shuffled[1:], ",")+"]]").Snapshot
		ingesttest.Expect(t, snapshot, `
handle [span] 9s
  post [span] 5s failed
    serve [span] 3s
      chat gpt-4o [chat] 1s 70>0 stop
  lone server [span] failed
`)
	}
}

func TestDetails(t *testing.T) {
	snapshot := ingesttest.Text(t, strings.Join(spans, "\n")).Snapshot
	ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "lone server"), "status.message=no route", "shared_span_id=00000000000000b4")
	ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "chat gpt-4o"), `annotation: body="gen_ai.choice":{"message":"Hi"} (hidden)`)
}

func TestLookalikeStaysFlat(t *testing.T) {
	update := ingesttest.Text(t, `{"traceId":"t","id":"00000000000000b1","name":"ask","timestamp":1791200000000,"input_tokens":5}`)
	ingesttest.Expect(t, update.Snapshot, "ask [chat] 5>0\n")
}
