// Package phoenix reads spans from Arize Phoenix: its API, downloads, CLI and DataFrames.
package phoenix

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/scores"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is one span, or the CLI's trace with its list of them.
var Format = &reader.Format{
	Name:   "Phoenix",
	Keys:   []string{"span_kind", "context.span_id", "spans"},
	Match:  func(v *fastjson.Value) bool { return isSpan(v) || isSpan(v.Get("spans", "0")) },
	Decode: decode,
}

func isSpan(v *fastjson.Value) bool {
	return v.Exists("span_kind") && (v.Exists("context", "span_id") || v.Exists("context.trace_id"))
}

func decode(b *reader.Batch, v *fastjson.Value) {
	if isSpan(v) {
		decodeSpan(b, v)
		return
	}
	for _, span := range v.GetArray("spans") {
		decodeSpan(b, span)
	}
	if annotations := v.Get("annotations"); annotations != nil {
		s := b.Span()
		scores.AddAnnotations(s, annotations, b.Subject(jsontree.String(v, "spans", "0", "context", "trace_id"), ""))
		s.DoneScores()
	}
}

func decodeSpan(b *reader.Batch, span *fastjson.Value) {
	s := b.Span()
	s.SetJSON(field.TraceID, cmp.Or(span.Get("context", "trace_id"), span.Get("context.trace_id")))
	s.SetJSON(field.SpanID, cmp.Or(span.Get("context", "span_id"), span.Get("context.span_id")))
	s.SetJSON(field.ParentID, span.Get("parent_id"))
	s.SetJSON(field.Name, span.Get("name"))
	s.SetJSON(field.Kind, span.Get("span_kind"))
	s.SetJSON(field.Start, span.Get("start_time"))
	s.SetJSON(field.End, span.Get("end_time"))
	s.Status(jsontree.String(span, "status_code") == "ERROR", jsontree.String(span, "status_message"))
	span.GetObject("attributes").Visit(func(key []byte, v *fastjson.Value) { addAttribute(s, bytestring.View(key), v) })
	span.GetObject().Visit(func(column []byte, v *fastjson.Value) {
		if key, ok := strings.CutPrefix(bytestring.View(column), "attributes."); ok {
			addAttribute(s, key, v)
		} else if key == "annotations" {
			scores.AddAnnotations(s, v, record.Subject{})
		}
	})
	s.Events(span.Get("events"))
	s.DoneSpan()
}

// addAttribute undoes Phoenix's nesting of input.value and output.value, which would
// otherwise be taken whole for the content, and that of a span's scores.
func addAttribute(s *reader.Builder, key string, v *fastjson.Value) {
	switch {
	case (key == "input" || key == "output") && v.Exists("value"):
		s.Attributes(key+".", v)
	case key == "annotations" || key == "evaluations":
		scores.AddAnnotations(s, v, record.Subject{})
	default:
		s.AttributeJSON(s.Key(key), v)
	}
}
