// Package console reads what the OpenTelemetry SDKs' console exporters print. The
// program's own output around the spans tends to repeat them, and adds only logs.
package console

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// Python is the output of the Python SDK's ConsoleSpanExporter.
var Python = &reader.Format{
	Name: "OpenTelemetry Python console",
	Keys: []string{"context"},
	Match: func(span *fastjson.Value) bool {
		return span.Exists("context", "trace_id") && span.Exists("status", "status_code")
	},
	Decode:    decodePython,
	Exclusive: true,
}

func decodePython(b *reader.Batch, span *fastjson.Value) {
	s := b.Span()
	s.SetJSON(field.TraceID, span.Get("context", "trace_id"))
	s.SetJSON(field.SpanID, span.Get("context", "span_id"))
	s.SetJSON(field.ParentID, span.Get("parent_id"))
	s.SetJSON(field.Name, span.Get("name"))
	s.SetJSON(field.Start, span.Get("start_time"))
	s.SetJSON(field.End, span.Get("end_time"))
	s.Status(jsontree.String(span, "status", "status_code") == "ERROR", jsontree.String(span, "status", "description"))
	s.Attributes("", span.Get("attributes"))
	// In older releases the resource is the map itself.
	if resource := span.Get("resource"); resource.Exists("attributes") {
		s.Attributes("", resource.Get("attributes"))
	} else {
		s.Attributes("", resource)
	}
	s.Events(span.Get("events"))
	for _, link := range span.GetArray("links") {
		s.Link(jsontree.String(link, "context", "trace_id"), jsontree.String(link, "context", "span_id"), func() {
			link.GetObject("attributes").Visit(func(key []byte, v *fastjson.Value) { s.DetailJSON(bytestring.View(key), v) })
		})
	}
	s.DoneSpan()
}

// Go is the output of the Go SDK's stdouttrace exporter.
var Go = &reader.Format{
	Name:      "OpenTelemetry Go stdout",
	Keys:      []string{"SpanContext"},
	Match:     func(span *fastjson.Value) bool { return span.Exists("SpanContext", "TraceID") },
	Decode:    decodeGo,
	Exclusive: true,
}

func decodeGo(b *reader.Batch, span *fastjson.Value) {
	s := b.Span()
	s.SetJSON(field.TraceID, span.Get("SpanContext", "TraceID"))
	s.SetJSON(field.SpanID, span.Get("SpanContext", "SpanID"))
	s.SetJSON(field.ParentID, span.Get("Parent", "SpanID"))
	s.SetJSON(field.Name, span.Get("Name"))
	s.SetJSON(field.Start, span.Get("StartTime"))
	s.SetJSON(field.End, span.Get("EndTime"))
	// As a number, Go's Error is 1, where OTLP's is 2.
	code := b.Value(span.Get("Status", "Code")).Text
	s.Status(code == "Error" || code == "1", jsontree.String(span, "Status", "Description"))
	addAttribute := func(key string, v *fastjson.Value) { s.AttributeJSON(s.Key(key), v) }
	eachGoAttribute(span.Get("Attributes"), addAttribute)
	eachGoAttribute(span.Get("Resource"), addAttribute)
	s.DetailJSON("otel.scope.name", jsontree.First(span, "InstrumentationScope", "InstrumentationLibrary").Get("Name"))
	for _, event := range span.GetArray("Events") {
		s.Event(jsontree.String(event, "Name"), b.Time(event.Get("Time"), 0), func() {
			eachGoAttribute(event.Get("Attributes"), addAttribute)
		})
	}
	for _, link := range span.GetArray("Links") {
		s.Link(jsontree.String(link, "SpanContext", "TraceID"), jsontree.String(link, "SpanContext", "SpanID"), func() {
			eachGoAttribute(link.Get("Attributes"), s.DetailJSON)
		})
	}
	s.DoneSpan()
}

// eachGoAttribute passes on each key and value of a list of attributes.
func eachGoAttribute(list *fastjson.Value, give func(key string, v *fastjson.Value)) {
	for _, attribute := range list.GetArray() {
		give(jsontree.String(attribute, "Key"), attribute.Get("Value", "Value"))
	}
}
