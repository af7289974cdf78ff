package otlp_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

func jsonRequest(spans string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[` + spans + `]}]}]}` + "\n"
}

const jsonIDs = `"traceId":"0af7651916cd43dd8448eb211c80319c","spanId":"b7ad6b7169203331"`

func TestOneKeyInAnotherSpellingIsRead(t *testing.T) {
	text := asJSON(request())
	for from, to := range map[string]string{
		"scopeSpans": "scope_spans", "traceId": "trace_id", "spanId": "span_id", "parentSpanId": "parent_span_id",
		"startTimeUnixNano": "start_time_unix_nano", "endTimeUnixNano": "end_time_unix_nano", "stringValue": "string_value",
		"intValue": "int_value", "doubleValue": "double_value", "arrayValue": "array_value",
	} {
		t.Run(to, func(t *testing.T) {
			update := ingesttest.Text(t, strings.ReplaceAll(text, `"`+from+`"`, `"`+to+`"`))
			ingesttest.Expect(t, update.Snapshot, requestOutline)
		})
	}
}

func TestWhatStrictJSONForbidsLosesNoSpan(t *testing.T) {
	const tokens = `{"key":"gen_ai.usage.input_tokens","value":{"intValue":30}}`
	for _, odd := range []string{
		`{"doubleValue":NaN}`, `{"doubleValue":Infinity}`, "{\"stringValue\":\"a\ttab\"}", `{"stringValue":"C:\path"}`,
		`{"stringValue":7}`, `"bare"`, `{"stringValue":null,"arrayValue":null}`,
	} {
		update := ingesttest.Text(t, jsonRequest(`{`+jsonIDs+`,"attributes":[{"key":"odd","value":`+odd+`},`+tokens+`]}`))
		if update.Snapshot.Totals().Input != 30 || len(update.Problems) > 0 {
			t.Errorf("%s: %+v, %v", odd, update.Snapshot.Totals(), update.Problems)
		}
	}
}

func TestHandWrittenValuesAndKeysAreRead(t *testing.T) {
	span := func(value string) string {
		return `{` + jsonIDs + `,"attributes":[{"key":"gen_ai.usage.input_tokens","value":` + value + `}]}`
	}
	plain := jsonRequest(span(`{"intValue":30}`))
	for _, text := range []string{
		jsonRequest(span(`{"integerValue":30}`)),
		jsonRequest(span(`{"type":"INT64","value":30}`)),
		jsonRequest(span(`{"stringValue":"","boolValue":false,"intValue":30}`)),
		strings.Replace(plain, `"scopeSpans"`, `"instrumentationLibrarySpans":[],"scopeSpans"`, 1),
		strings.Replace(plain, `"resourceSpans"`, `"batches":[],"metrics":{"spans":12},"resourceSpans"`, 1),
		strings.Replace(plain, `"spanId"`, `"logs":"none","spanId":"","span_id"`, 1),
	} {
		update := ingesttest.Text(t, text)
		if totals := update.Snapshot.Totals(); totals.Input != 30 || totals.Spans != 1 || len(update.Problems) > 0 {
			t.Errorf("%s: %+v, %v", text, totals, update.Problems)
		}
	}
}

func TestAValueNestedTooDeeplyIsRefused(t *testing.T) {
	deep := strings.Repeat(`{"arrayValue":{"values":[`, 100) + strings.Repeat(`]}}`, 100)
	update := ingesttest.Text(t, asJSON(request())+jsonRequest(`{`+jsonIDs+`,"attributes":[{"key":"deep","value":`+deep+`}]}`))
	ingesttest.ExpectProblem(t, update, 2, "256 levels")
	ingesttest.Expect(t, update.Snapshot, requestOutline)
}

func TestARequestLeavesNothingBehindForTheNext(t *testing.T) {
	const attributes = `"attributes":[{"key":"model","value":{"stringValue":"m"}},{"key":"input_tokens","value":{"intValue":"5"}},` +
		`{"key":"a","value":{"boolValue":true,"doubleValue":1,"bytesValue":"YQ==","arrayValue":{},"kvlistValue":{}}}]`
	const fullSpan = `{` + jsonIDs + `,"parentSpanId":"p","name":"n","startTimeUnixNano":"1","endTimeUnixNano":"2",` + attributes +
		`,"events":[{"name":"e","timeUnixNano":"1",` + attributes + `}],"links":[{` + jsonIDs + `,` + attributes + `}],"status":{"code":2,"message":"m"}}`
	const fullLog = `{` + jsonIDs + `,"timeUnixNano":"1","observedTimeUnixNano":"2","eventName":"e","severityText":"s","body":{"stringValue":"b"},` + attributes + `}`
	const hollow = `"attributes":[{},{"key":"output_tokens"},{"key":"b"}]`
	request := func(resource, scope, span, log string) string {
		return fmt.Sprintf(`{"resourceSpans":[{"resource":{%s},"scopeSpans":[{%s"spans":[%s]}]}],"resourceLogs":[{"scopeLogs":[{"logRecords":[%s]}]}]}`,
			resource, scope, span, log)
	}
	full := request(attributes, `"scope":{"name":"s"},`, fullSpan+","+fullSpan, fullLog)
	bare := request(hollow, "", `{`+jsonIDs+`,`+hollow+`,"events":[{`+hollow+`}],"links":[{`+hollow+`}]},{}`, `{"traceId":"t",`+hollow+`}`)
	bare = strings.Replace(bare, ":", ":"+strings.Repeat(" ", len(full)), 1) // a much smaller request would get new memory
	for name, before := range map[string]string{
		"whole":                full,
		"cut off":              full[:len(full)-20],
		"misspelled":           strings.ReplaceAll(full, "severityText", "severity_text"),
		"repeated attributes":  strings.ReplaceAll(full, attributes, attributes+`,"attributes":[{"key":"c"}]`),
		"repeated after a gap": strings.Replace(full, `"spans":[`, `"spans":[{},{},`+fullSpan+`],"spans":[`, 1),
		"repeated key":         strings.Replace(full, `]}]}],"resourceLogs"`, `],"spans":[]}]}],"resourceLogs"`, 1),
	} {
		for _, detailed := range []bool{false, true} {
			symbols := record.NewSymbols()
			used := reader.NewBatch(symbols, detailed)
			used.Decode(ingest.Text, []byte(before), reader.Decoded{})
			got, _ := used.Decode(ingest.Text, []byte(bare), reader.Decoded{})
			want, _ := reader.NewBatch(symbols, detailed).Decode(ingest.Text, []byte(bare), reader.Decoded{})
			if len(want.Drafts) != 2 || !reflect.DeepEqual(got.Drafts, want.Drafts) || !reflect.DeepEqual(got.Details, want.Details) {
				t.Errorf("after a request that is %s:\n%+v\n%+v", name, got, want)
			}
		}
	}
}

func TestASpanTakesNothingFromAnEarlierListUnderTheSameKey(t *testing.T) {
	const (
		first  = `{"traceId":"t","spanId":"1","name":"first","status":{"code":2}}`
		second = `{"traceId":"t","spanId":"2","name":"second"}`
	)
	update := ingesttest.Text(t, jsonRequest(first+`],"spans":[`+second))
	ingesttest.Expect(t, update.Snapshot, "first [span] failed\n")
}
