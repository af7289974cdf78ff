// Package jaeger reads the JSON that Jaeger's UI downloads and its query API returns.
package jaeger

import (
	"cmp"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is one trace, alone or as the only item of a response.
var Format = &reader.Format{
	Name:   "Jaeger JSON",
	Keys:   []string{"processes", "data"},
	Match:  func(v *fastjson.Value) bool { return traceIn(v) != nil },
	Decode: decode,
}

// traceIn returns the trace that a record is or holds, or nil.
func traceIn(v *fastjson.Value) *fastjson.Value {
	for _, trace := range [...]*fastjson.Value{v, v.Get("data")} {
		if trace.Exists("processes") && trace.Exists("spans") {
			return trace
		}
	}
	return nil
}

func decode(b *reader.Batch, v *fastjson.Value) {
	trace := traceIn(v)
	for _, span := range trace.GetArray("spans") {
		decodeSpan(b, span, trace)
	}
}

func decodeSpan(b *reader.Batch, span, trace *fastjson.Value) {
	s := b.Span()
	s.ErrorKeyFails = true
	s.SetJSON(field.TraceID, cmp.Or(span.Get("traceID"), trace.Get("traceID")))
	s.SetJSON(field.SpanID, span.Get("spanID"))
	s.SetJSON(field.Name, span.Get("operationName"))
	setReferences(b, s, span)
	s.Start = b.Time(span.Get("startTime"), time.Microsecond)
	s.End = s.Start + max(span.GetInt64("duration"), 0)*int64(time.Microsecond)
	addTags(s, span.Get("tags"))
	process := cmp.Or(jsontree.First(span, "process"), trace.Get("processes", jsontree.String(span, "processID")))
	s.AttributeJSON(s.Key("service.name"), process.Get("serviceName"))
	addTags(s, process.Get("tags"))
	for _, log := range span.GetArray("logs") {
		fields := log.Get("fields")
		name := cmp.Or(tagText(fields, "event"), "log")
		s.Event(name, b.Time(log.Get("timestamp"), time.Microsecond), func() { addTags(s, fields) })
	}
	s.Status(tagText(span.Get("tags"), "otel.status_code") == "ERROR", "")
	s.DoneSpan()
}

// setReferences gives a span its parent. Its other references become links.
func setReferences(b *reader.Batch, s *reader.Builder, span *fastjson.Value) {
	references := span.GetArray("references")
	parent := parentAmong(b, references, s.Trace)
	for _, reference := range references {
		if reference != parent {
			s.Link(jsontree.String(reference, "traceID"), jsontree.String(reference, "spanID"), func() {})
		}
	}
	if id := cmp.Or(jsontree.String(parent, "spanID"), jsontree.String(span, "parentSpanID")); id != "0" {
		s.Parent = b.SpanID(id)
	}
}

// parentAmong picks the first CHILD_OF in the span's own trace, or else the first other reference there.
func parentAmong(b *reader.Batch, references []*fastjson.Value, trace record.Symbol) *fastjson.Value {
	var first *fastjson.Value
	for _, reference := range references {
		if named := b.TraceID(jsontree.String(reference, "traceID")); named != trace && named != 0 {
			continue
		}
		if jsontree.String(reference, "refType") == "CHILD_OF" {
			return reference
		}
		first = cmp.Or(first, reference)
	}
	return first
}

// addTags gives each tag as an attribute, apart from the one that names a log's event.
func addTags(s *reader.Builder, tags *fastjson.Value) {
	for _, tag := range tags.GetArray() {
		if key := jsontree.String(tag, "key"); key != "event" {
			s.AttributeJSON(s.Key(key), tag.Get("value"))
		}
	}
}

func tagText(tags *fastjson.Value, key string) string {
	for _, tag := range tags.GetArray() {
		if jsontree.String(tag, "key") == key {
			return jsontree.String(tag, "value")
		}
	}
	return ""
}
