package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// listOf returns a JSON list of some items, each with its number in place of %[1]x.
func listOf(length int, item string) string {
	items := make([]string, length)
	for i := range items {
		items[i] = fmt.Sprintf(item, i+1)
	}
	return "[" + strings.Join(items, ",") + "]"
}

const jaegerV3Opening = `{"result":{"resourceSpans":[{"scopeSpans":[{"spans":[`

func jaegerV3(traces int) string {
	const span = `{"traceId":"%032x","spanId":"%016x","name":"step","startTimeUnixNano":"1791200000000000000"}`
	var spans []string
	for i := range traces {
		spans = append(spans, fmt.Sprintf(span, i+1, i+1))
	}
	return jaegerV3Opening + strings.Join(spans, ",") + "]}]}]}}"
}

func TestASavedReplyThatMayBeOnlyAPart(t *testing.T) {
	jaeger := func(traces, nameLength int) string {
		trace := `{"traceID":"%[1]x","processes":{},"spans":[{"spanID":"1","startTime":1791200000000000,"duration":5,"tags":[{"key":"pad","value":"` +
			strings.Repeat("x", nameLength) + `"}]}]}`
		return `{"data":` + listOf(traces, trace) + `,"total":0,"limit":0}`
	}
	const (
		zipkinSpan = `{"traceId":"%[1]x","id":"1","localEndpoint":{}}`
		row        = `{"request_id":"r%[1]x","prompt_tokens":5}`
	)
	for _, c := range []struct{ name, text, doubt string }{
		{"Jaeger at a limit", jaeger(100, 1), "usual limit"},
		{"Jaeger below it", jaeger(99, 1), ""},
		{"a large reply at a limit", jaeger(200, 50_000), "usual limit"},
		{"a large one whose pieces have 20 traces", jaeger(901, 9_750), ""},
		{"Jaeger's v3 at a limit", jaegerV3(100), "usual limit"},
		{"Jaeger's v3 past it", jaegerV3(101), ""},
		{"a large reply of v3", strings.ReplaceAll(jaegerV3(200), "step", strings.Repeat("x", 50_000)), "usual limit"},
		{"a reply of v3 for each trace", strings.ReplaceAll(jaegerV3(20), "},{", "}]}]}]}}\n"+jaegerV3Opening+"{"), "usual limit"},
		{"as many in plain OTLP", strings.TrimSuffix(strings.TrimPrefix(jaegerV3(100), `{"result":`), "}"), ""},
		{"Zipkin at its limit", listOf(10, "["+zipkinSpan+"]"), "usual limit"},
		{"ten spans of Zipkin's", listOf(10, zipkinSpan), ""},
		{"twenty other records", listOf(20, row), ""},
		{"Tempo's search", `{"traces":[{"traceID":"ab12","rootServiceName":"shop","durationMs":5}]}`, "without their spans"},
		{"more pages", `{"data":` + listOf(2, row) + `,"total_pages":2}`, "one page"},
		{"more records", `{"data":` + listOf(2, row) + `,"total":3,"limit":2}`, "one page"},
		{"all records", `{"data":` + listOf(2, row) + `,"total":2,"limit":2}`, ""},
	} {
		ingesttest.ExpectDoubt(t, c.name, ingesttest.Text(t, c.text).Snapshot, c.doubt)
	}
}

func TestACacheBesideTheInputHoldsForItsFile(t *testing.T) {
	const (
		header  = "model,input_tokens,cache_read_tokens\n"
		shows   = "claude-haiku-4-5,1,9\n"
		unclear = "claude-haiku-4-5,7,3\n"
		many    = 30_000 // more than a block
	)
	early := ingesttest.Text(t, header+unclear+shows+strings.Repeat(unclear, many)).Snapshot
	if got := early.Totals().Input; got != 10*(many+2) {
		t.Errorf("the input is %d", got)
	}
	ingesttest.ExpectDoubt(t, "shown early", early, "")
	ingesttest.ExpectDoubt(t, "shown late", ingesttest.Text(t, header+strings.Repeat(unclear, many)+shows).Snapshot, "showed that late")
	if got := ingesttest.Text(t, header+shows, header+unclear).Snapshot.Totals().Input; got != 17 {
		t.Errorf("with another file, the input is %d", got)
	}
}
