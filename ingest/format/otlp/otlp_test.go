package otlp_test

import (
	"encoding/binary"
	"encoding/hex"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func traceID(n uint32) []byte { return binary.BigEndian.AppendUint32([]byte("twelve bytes"), n) }

func spanID(n byte) []byte {
	if n == 0 {
		return nil
	}
	return []byte{7: n}
}

func at(seconds uint64) uint64 { return (1_791_200_000 + seconds) * 1e9 }

// pairs lists keys and their values in turn.
type pairs []any

func value(v any) *common.AnyValue {
	switch v := v.(type) {
	case string:
		return &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: v}}
	case int:
		return &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: int64(v)}}
	case float64:
		return &common.AnyValue{Value: &common.AnyValue_DoubleValue{DoubleValue: v}}
	case bool:
		return &common.AnyValue{Value: &common.AnyValue_BoolValue{BoolValue: v}}
	case pairs:
		return &common.AnyValue{Value: &common.AnyValue_KvlistValue{KvlistValue: &common.KeyValueList{Values: v.list()}}}
	case []any:
		list := new(common.ArrayValue)
		for _, item := range v {
			list.Values = append(list.Values, value(item))
		}
		return &common.AnyValue{Value: &common.AnyValue_ArrayValue{ArrayValue: list}}
	}
	return nil
}

func (p pairs) list() (list []*common.KeyValue) {
	for i := 0; i < len(p); i += 2 {
		key, _ := p[i].(string)
		list = append(list, &common.KeyValue{Key: key, Value: value(p[i+1])})
	}
	return list
}

func span(id, parent byte, name string, from, to uint64, attributes ...any) *trace.Span {
	return &trace.Span{
		TraceId: traceID(1), SpanId: spanID(id), ParentSpanId: spanID(parent), Name: name,
		StartTimeUnixNano: at(from), EndTimeUnixNano: at(to), Attributes: pairs(attributes).list(),
	}
}

func from(service string) *resource.Resource {
	return &resource.Resource{Attributes: pairs{"service.name", service}.list()}
}

func spansOf(service string, spans ...*trace.Span) *trace.TracesData {
	return &trace.TracesData{ResourceSpans: []*trace.ResourceSpans{{
		Resource: from(service), ScopeSpans: []*trace.ScopeSpans{{Scope: &common.InstrumentationScope{Name: "agent"}, Spans: spans}},
	}}}
}

func logsOf(service string, records ...*logs.LogRecord) *logs.LogsData {
	return &logs.LogsData{ResourceLogs: []*logs.ResourceLogs{{Resource: from(service), ScopeLogs: []*logs.ScopeLogs{{LogRecords: records}}}}}
}

func must(data []byte, err error) string {
	if err != nil {
		panic(err)
	}
	return string(data)
}

func asProto(m proto.Message) string { return must(proto.Marshal(m)) }

func asJSON(m proto.Message) string { return must(protojson.Marshal(m)) + "\n" }

func frame(payload string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(payload)))) + payload
}

func packed(payload string) string { return must(zstd.EncodeTo(nil, []byte(payload)), nil) }

// encodings are the ways to write a request so that several can follow each other.
var encodings = map[string]func(proto.Message) string{
	"JSON": asJSON,
	"snake_case": func(m proto.Message) string {
		return must(protojson.MarshalOptions{UseProtoNames: true}.Marshal(m)) + "\n"
	},
	"protobuf":         asProto,
	"framed":           func(m proto.Message) string { return frame(asProto(m)) },
	"framed zstd":      func(m proto.Message) string { return frame(packed(asProto(m))) },
	"framed zstd JSON": func(m proto.Message) string { return frame(packed(asJSON(m))) },
	"zstd of frames":   func(m proto.Message) string { return packed(frame(asProto(m))) },
}

func inEachEncoding(t *testing.T, test func(t *testing.T, encode func(proto.Message) string)) {
	for name, encode := range encodings {
		t.Run(name, func(t *testing.T) { test(t, encode) })
	}
}

func request() *trace.TracesData {
	root := span(1, 0, "handle", 0, 3, "mixed", []any{1, 0.5, true, `a "b"`, pairs{"k", []any{}}})
	root.Status = &trace.Status{Code: trace.Status_STATUS_CODE_ERROR, Message: "gave up"}
	root.Events = []*trace.Span_Event{{Name: "exception", TimeUnixNano: at(3), Attributes: pairs{"exception.type", "OSError"}.list()}}
	root.Links = []*trace.Span_Link{{TraceId: traceID(2), SpanId: spanID(9), Attributes: pairs{"input_tokens", 7}.list()}}
	call := span(2, 1, "chat gpt-4o", 1, 2, "gen_ai.usage.input_tokens", 30, "gen_ai.usage.output_tokens", 4.0,
		"gen_ai.response.finish_reasons", []any{"length"})
	call.Status = &trace.Status{Code: trace.Status_STATUS_CODE_OK}
	return spansOf("shop", call, root)
}

const requestOutline = `
handle [span] 3s failed:OSError
  chat gpt-4o [chat] 1s 30>4 length
`

func TestSpans(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, encode func(proto.Message) string) {
		snapshot := ingesttest.Text(t, encode(request())+encode(request()), asJSON(request())).Snapshot
		ingesttest.Expect(t, snapshot, requestOutline)
		ingesttest.ExpectDetails(t, ingesttest.Named(t, ingesttest.Text(t, encode(request())).Snapshot, "handle"),
			`mixed=[1,0.5,true,"a \"b\"",{"k":[]}]`, "status.message=gave up", "service.name=shop", "otel.scope.name=agent",
			"exception: exception.type=OSError", "link: link.trace_id="+hex.EncodeToString(traceID(2)), "link: input_tokens=7")
	})
}

func TestJSONWrappersAndOldNames(t *testing.T) {
	text := asJSON(request())
	old := strings.NewReplacer("resourceSpans", "batches", "scopeSpans", "instrumentationLibrarySpans", `"scope"`, `"instrumentationLibrary"`)
	for _, variant := range []string{
		`{"trace":` + text + `}`,
		`{"result":` + text + `}`,
		`{"result":` + text + `,"total":1}`,
		`[` + text + `,{"resourceMetrics":[]},` + text + `]`,
		old.Replace(text),
		"\n" + regexp.MustCompile(`"(\d+)"`).ReplaceAllString(text, "$1"),
		`{"resourceMetrics":[{"scopeMetrics":[]}]}` + "\n[" + text + "]",
	} {
		update := ingesttest.Text(t, variant)
		ingesttest.Expect(t, update.Snapshot, requestOutline)
		ingesttest.ExpectDetails(t, ingesttest.Named(t, update.Snapshot, "handle"), "otel.scope.name=agent")
		if len(update.Problems) > 0 {
			t.Error(update.Problems)
		}
	}
}

func TestBrokenJSONSaysWhy(t *testing.T) {
	good := asJSON(request())
	ingesttest.ExpectProblem(t, ingesttest.Text(t, good+`{"resourceSpans":[{"scopeSpans":{}}]}`), 2, "type object where a list")
	ingesttest.ExpectProblem(t, ingesttest.Text(t, good+`{"resourceSpans":[{"scopeSpans":[{"spans":[{}]}]}]}`), 2, "no trace id")
}
