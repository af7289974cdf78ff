// Package mlflow reads MLflow traces, of schema versions 2 and 3.
package mlflow

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// Format is a trace with its spans, or one span.
var Format = &reader.Format{
	Name: "MLflow",
	Keys: []string{"info", "attributes", "trace_info", "assessments"},
	Match: func(v *fastjson.Value) bool {
		isTrace := v.Exists("info") && v.Exists("data", "spans")
		return isTrace || isSpan(v) || isFromAPI(v) || isSearchRow(v)
	},
	Decode: decode,
}

// isSpan tells MLflow's own spelling of a span from another exporter's of the same span.
func isSpan(v *fastjson.Value) bool {
	return v.Exists("attributes", "mlflow.traceRequestId") && !v.Exists("status", "status_code") && !v.Exists("span_kind")
}

// isFromAPI reports whether v is a trace as the server's batchGet gives it, with spans in OTLP's JSON.
func isFromAPI(v *fastjson.Value) bool {
	return v.Exists("trace_info", "trace_id") && v.Exists("spans")
}

// isSearchRow reports whether v is a row of the DataFrame that search_traces returns. It has
// the members of a trace's info, beside its spans.
func isSearchRow(v *fastjson.Value) bool {
	return v.Exists("assessments") && isSpan(v.Get("spans", "0"))
}

func decodeFromAPI(b *reader.Batch, trace *fastjson.Value) {
	var shared [][2]string
	for _, key := range [...]string{"mlflow.trace.session", "mlflow.trace.user"} {
		if value := jsontree.String(trace, "trace_info", "trace_metadata", key); value != "" {
			shared = append(shared, [2]string{key, value})
		}
	}
	otlp.DecodeSpans(b, trace.GetArray("spans"), shared)
	decodeAssessments(b, trace.Get("trace_info"))
}

func decode(b *reader.Batch, v *fastjson.Value) {
	if isFromAPI(v) {
		decodeFromAPI(b, v)
		return
	}
	switch {
	case isSearchRow(v):
		decodeTrace(b, v, v.GetArray("spans"))
	case v.Exists("info"):
		decodeTrace(b, v.Get("info"), v.GetArray("data", "spans"))
	default:
		decodeSpan(b, v, nil)
	}
}

func decodeTrace(b *reader.Batch, info *fastjson.Value, spans []*fastjson.Value) {
	for _, span := range spans {
		decodeSpan(b, span, info)
	}
	decodeAssessments(b, info)
}

// decodeSpan reads a span. Info describes its trace, and may be nil.
func decodeSpan(b *reader.Batch, span, info *fastjson.Value) {
	s := b.Span()
	ids := cmp.Or(jsontree.First(span, "context"), span)
	trace := cmp.Or(jsontree.String(ids, "trace_id"), jsontree.String(jsontree.First(info, "trace_id", "request_id")))
	s.Trace = b.TraceID(strings.TrimPrefix(trace, "tr-"))
	s.SetJSON(field.SpanID, ids.Get("span_id"))
	s.SetJSON(field.ParentID, jsontree.First(span, "parent_span_id", "parent_id"))
	s.SetJSON(field.Name, span.Get("name"))
	s.Start = b.Nanos(jsontree.First(span, "start_time_unix_nano", "start_time"))
	s.End = b.Nanos(jsontree.First(span, "end_time_unix_nano", "end_time"))
	code := cmp.Or(jsontree.String(span, "status", "code"), jsontree.String(span, "status_code"))
	message := cmp.Or(jsontree.String(span, "status", "message"), jsontree.String(span, "status_message"))
	s.Status(strings.HasSuffix(code, "ERROR"), message)
	span.GetObject("attributes").Visit(func(text []byte, v *fastjson.Value) {
		if key := b.Key(bytestring.View(text)); b.Wants(key) {
			s.Attribute(key, attributeValue(b, v))
		}
	})
	metadata := jsontree.First(info, "trace_metadata", "request_metadata")
	s.SetJSON(field.Session, metadata.Get("mlflow.trace.session"))
	s.SetJSON(field.User, metadata.Get("mlflow.trace.user"))
	if s.Parent == 0 && b.Detailed() {
		info.GetObject("tags").Visit(func(key []byte, v *fastjson.Value) { s.DetailJSON("mlflow.tag."+string(key), v) })
	}
	s.Events(span.Get("events"))
	s.DoneSpan()
}

// attributeValue returns the value that an attribute holds as JSON text.
func attributeValue(b *reader.Batch, v *fastjson.Value) reader.Value {
	text := jsontree.String(v)
	if text != "" && (text[0] == '{' || text[0] == '[') {
		return reader.Value{Text: text, Type: field.JSON}
	}
	return b.Value(cmp.Or(b.Parse(text), v))
}
