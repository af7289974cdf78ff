package workload

import (
	"encoding/binary"
	"encoding/hex"
	"iter"
	"strconv"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// protobuf writes requests back to back or, as the Collector does, each after its length.
func protobuf(framed bool) renderer {
	return func(o *output, traces iter.Seq[trace]) {
		owner := &resource.Resource{Attributes: []*common.KeyValue{protoAttribute(attribute{key: "service.name", text: service})}}
		for batch := range batches(traces, batchSpans) {
			scope := &otlp.ScopeSpans{Scope: &common.InstrumentationScope{Name: "agent"}}
			for i := range batch {
				scope.Spans = append(scope.Spans, protoSpan(&batch[i]))
			}
			request, err := proto.Marshal(&otlp.TracesData{ResourceSpans: []*otlp.ResourceSpans{{Resource: owner, ScopeSpans: []*otlp.ScopeSpans{scope}}}})
			o.keepError(err)
			if framed {
				o.printf("%s", binary.BigEndian.AppendUint32(nil, uint32(len(request))))
			}
			o.printf("%s", request)
		}
	}
}

func protoSpan(s *span) *otlp.Span {
	raw := func(id string) []byte {
		bytes, _ := hex.DecodeString(id) // the generator made it
		return bytes
	}
	p := &otlp.Span{
		TraceId: raw(s.trace), SpanId: raw(s.id), ParentSpanId: raw(s.parent), Name: s.name, Kind: otlp.Span_SPAN_KIND_INTERNAL,
		StartTimeUnixNano: uint64(s.start.UnixNano()), EndTimeUnixNano: uint64(s.end.UnixNano()),
	}
	for _, a := range s.attributes() {
		p.Attributes = append(p.Attributes, protoAttribute(a))
	}
	if s.failed {
		p.Status = &otlp.Status{Code: otlp.Status_STATUS_CODE_ERROR, Message: FailureMessage}
	}
	return p
}

func protoAttribute(a attribute) *common.KeyValue {
	value := &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: a.text}}
	switch a.form {
	case number:
		n, _ := strconv.ParseInt(a.text, 10, 64) // count made it
		value.Value = &common.AnyValue_IntValue{IntValue: n}
	case list:
		value = &common.AnyValue{Value: &common.AnyValue_ArrayValue{ArrayValue: &common.ArrayValue{Values: []*common.AnyValue{value}}}}
	}
	return &common.KeyValue{Key: a.key, Value: value}
}
