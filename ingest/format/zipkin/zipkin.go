// Package zipkin reads Zipkin's version 2 JSON.
package zipkin

import (
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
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
	const microsecondsSince1973 = 1e14
	at, timed := span.GetInt64("timestamp"), span.Exists("timestamp")
	return len(span.GetStringBytes("id")) == 16 &&
		(at > microsecondsSince1973 && at < 1000*microsecondsSince1973 || !timed && span.GetObject("tags") != nil)
}

func decode(b *reader.Batch, span *fastjson.Value) {
	s := b.Span()
	s.SetJSON(field.TraceID, span.Get("traceId"))
	s.SetJSON(field.SpanID, span.Get("id"))
	s.SetJSON(field.ParentID, span.Get("parentId"))
	s.SetJSON(field.Name, span.Get("name"))
	if span.GetBool("shared") && s.ID != 0 {
		s.ID = s.ID.ServerSideID()
		s.Flags |= record.Shared
		s.DetailJSON("shared_span_id", span.Get("id"))
	}
	// A span without a duration is a one-way message, not one that is still running.
	s.Start = b.Time(span.Get("timestamp"), time.Microsecond)
	if s.End = s.Start + max(span.GetInt64("duration"), 0)*int64(time.Microsecond); s.Start == 0 && s.End != 0 {
		s.Flags |= record.DurationOnly
	}
	span.GetObject("tags").Visit(func(key []byte, v *fastjson.Value) {
		switch text := b.Value(v).Text; {
		case string(key) != "error":
			s.Attr(reader.View(key), reader.Typed(text))
		case text == "true":
			s.Status(true, "")
		default:
			s.Status(text != "false", text)
		}
	})
	s.Status(reader.String(span, "tags", "otel.status_code") == "ERROR", "")
	s.JSON("service.name", span.Get("localEndpoint", "serviceName"))
	s.DetailJSON("peer.service", span.Get("remoteEndpoint", "serviceName"))
	s.DetailJSON("span.kind", span.Get("kind"))
	for _, annotation := range span.GetArray("annotations") {
		s.Event("annotation", b.Time(annotation.Get("timestamp"), time.Microsecond), func() {
			// OpenTelemetry's exporters write a whole event here, with any content that it has.
			if text := reader.String(annotation, "value"); strings.Contains(text, "{") {
				s.Detail("body", reader.Text(text))
			} else {
				s.Detail("message", reader.Text(text))
			}
		})
	}
	s.DoneSpan()
}
