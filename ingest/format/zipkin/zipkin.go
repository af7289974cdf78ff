// Package zipkin reads Zipkin's version 2 JSON.
package zipkin

import (
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is one span. A file holds a list of them, or a list of such lists.
var Format = &reader.Format{Name: "Zipkin JSON", Keys: []string{"traceId"}, Match: match, Decode: decode}

// match is strict, since a hand-written log may well have a traceId, an id and a timestamp.
func match(span *fastjson.Value) bool {
	if span.Exists("localEndpoint") {
		return true
	}
	const idDigits = 16
	if len(span.GetStringBytes("id")) != idDigits {
		return false
	}
	if !span.Exists("timestamp") {
		return span.GetObject("tags") != nil
	}
	// A time since 1973 is in this range only if it counts microseconds.
	at := span.GetInt64("timestamp")
	return at > 1e14 && at < 1e17
}

func decode(b *reader.Batch, span *fastjson.Value) {
	s := b.Span()
	s.SetJSON(field.TraceID, span.Get("traceId"))
	s.SetJSON(field.SpanID, span.Get("id"))
	s.SetJSON(field.ParentID, span.Get("parentId"))
	s.SetJSON(field.Name, span.Get("name"))
	if span.GetBool("shared") && s.ID != 0 {
		// A server may report under its client's span id. It becomes a span of its own.
		s.ID = s.ID.ServerSideID()
		s.Flags |= record.ZipkinServerSide
		s.DetailJSON("shared_span_id", span.Get("id"))
	}
	// A span without a duration is a one-way message, not one that is still running.
	s.Start = b.Time(span.Get("timestamp"), time.Microsecond)
	s.End = s.Start + max(span.GetInt64("duration"), 0)*int64(time.Microsecond)
	if s.Start == 0 && s.End != 0 {
		s.Flags |= record.DurationOnly
	}
	span.GetObject("tags").Visit(func(key []byte, v *fastjson.Value) { addTag(s, bytestring.View(key), b.Value(v).Text) })
	s.Status(jsontree.String(span, "tags", "otel.status_code") == "ERROR", "")
	s.AttributeJSON(s.Key("service.name"), span.Get("localEndpoint", "serviceName"))
	s.DetailJSON("peer.service", span.Get("remoteEndpoint", "serviceName"))
	s.DetailJSON("span.kind", span.Get("kind"))
	for _, annotation := range span.GetArray("annotations") {
		at := b.Time(annotation.Get("timestamp"), time.Microsecond)
		s.Event("annotation", at, func() { addAnnotationText(s, jsontree.String(annotation, "value")) })
	}
	s.DoneSpan()
}

// addTag gives a tag as an attribute. The "error" tag is a flag, or else the error's message.
func addTag(s *reader.Builder, key, text string) {
	switch {
	case key != "error":
		s.Attribute(s.Key(key), reader.Typed(text))
	case text == "true":
		s.Status(true, "")
	default:
		s.Status(text != "false", text)
	}
}

func addAnnotationText(s *reader.Builder, text string) {
	// OpenTelemetry's exporters write a whole event here, with any content that it has.
	if strings.Contains(text, "{") {
		s.Detail("body", reader.Text(text))
	} else {
		s.Detail("message", reader.Text(text))
	}
}
