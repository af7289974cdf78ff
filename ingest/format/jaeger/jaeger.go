// Package jaeger reads the JSON that Jaeger's UI downloads and its query API returns.
package jaeger

import (
	"cmp"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is one trace, alone or as the only item of a response.
var Format = &reader.Format{
	Name:   "Jaeger JSON",
	Keys:   []string{"processes", "data"},
	Match:  func(record *fastjson.Value) bool { return traceIn(record) != nil },
	Decode: decode,
}

func traceIn(record *fastjson.Value) *fastjson.Value {
	for _, v := range [...]*fastjson.Value{record, record.Get("data")} {
		if v.Exists("processes") && v.Exists("spans") {
			return v
		}
	}
	return nil
}

func decode(b *reader.Batch, record *fastjson.Value) {
	trace := traceIn(record)
	for _, span := range trace.GetArray("spans") {
		s := b.Span()
		s.ErrorKey = true
		s.SetJSON(field.TraceID, cmp.Or(span.Get("traceID"), trace.Get("traceID")))
		s.SetJSON(field.SpanID, span.Get("spanID"))
		s.SetJSON(field.Name, span.Get("operationName"))
		s.Parent = parentOf(b, span, s)
		s.Start = b.Time(span.Get("startTime"), time.Microsecond)
		s.End = s.Start + max(span.GetInt64("duration"), 0)*int64(time.Microsecond)
		tags(s, span.Get("tags"))
		process := cmp.Or(reader.First(span, "process"), trace.Get("processes", reader.String(span, "processID")))
		s.JSON("service.name", process.Get("serviceName"))
		tags(s, process.Get("tags"))
		for _, log := range span.GetArray("logs") {
			name := reader.String(tag(log.Get("fields"), "event"))
			s.Event(cmp.Or(name, "log"), b.Time(log.Get("timestamp"), time.Microsecond), func() { tags(s, log.Get("fields")) })
		}
		s.Status(reader.String(tag(span.Get("tags"), "otel.status_code")) == "ERROR", "")
		s.DoneSpan()
	}
}

// parentOf picks the first CHILD_OF in the span's own trace, or else a FOLLOWS_FROM.
// The other references become links.
func parentOf(b *reader.Batch, span *fastjson.Value, s *reader.Builder) record.ID {
	var parent *fastjson.Value
	isChildOf := func(reference *fastjson.Value) bool { return reader.String(reference, "refType") == "CHILD_OF" }
	for _, reference := range span.GetArray("references") {
		trace := b.TraceID(reader.String(reference, "traceID"))
		if (trace == s.Trace || trace == 0) && (parent == nil || !isChildOf(parent) && isChildOf(reference)) {
			parent = reference
		}
	}
	for _, reference := range span.GetArray("references") {
		if reference != parent {
			s.Link(reader.String(reference, "traceID"), reader.String(reference, "spanID"), func() {})
		}
	}
	if id := cmp.Or(reader.String(parent, "spanID"), reader.String(span, "parentSpanID")); id != "0" {
		return b.SpanID(id)
	}
	return 0
}

func tags(s *reader.Builder, list *fastjson.Value) {
	for _, t := range list.GetArray() {
		if key := reader.String(t, "key"); key != "event" {
			s.JSON(key, t.Get("value"))
		}
	}
}

func tag(list *fastjson.Value, key string) *fastjson.Value {
	for _, t := range list.GetArray() {
		if reader.String(t, "key") == key {
			return t.Get("value")
		}
	}
	return nil
}
