// Package openaiagents reads what the OpenAI Agents SDK's traces and spans export.
package openaiagents

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is the result of export() on a trace or a span.
var Format = &reader.Format{
	Name: "OpenAI Agents SDK",
	Keys: []string{"span_data", "workflow_name"},
	Match: func(v *fastjson.Value) bool {
		object := jsontree.String(v, "object")
		return object == "trace" || object == "trace.span"
	},
	Decode: decode,
}

func decode(b *reader.Batch, v *fastjson.Value) {
	if jsontree.String(v, "object") == "trace" {
		decodeTrace(b, v)
	} else {
		decodeSpan(b, v)
	}
}

func decodeTrace(b *reader.Batch, trace *fastjson.Value) {
	s := beginRoot(b, jsontree.String(trace, "id"))
	s.SetJSON(field.Name, trace.Get("workflow_name"))
	s.SetJSON(field.Session, trace.Get("group_id"))
	s.AttributeJSON(s.Key("metadata"), trace.Get("metadata"))
	s.DoneSpan()
}

func decodeSpan(b *reader.Batch, v *fastjson.Value) {
	trace := jsontree.String(v, "trace_id")
	s := b.Span()
	s.Trace = b.TraceID(trace)
	s.ID = b.SpanID(jsontree.String(v, "id"))
	parent := jsontree.String(v, "parent_id")
	s.Parent = b.SpanID(cmp.Or(parent, trace))
	s.SetJSON(field.Start, v.Get("started_at"))
	s.SetJSON(field.End, v.Get("ended_at"))
	readSpanData(b, s, v.Get("span_data"))
	if failure := jsontree.First(v, "error"); failure != nil {
		// The SDK's own message is the same for every failed tool.
		s.Status(true, cmp.Or(jsontree.String(failure, "data", "error"), jsontree.String(failure, "message")))
		s.DetailJSON("error.stage", failure.Get("message"))
	}
	kept := s.DoneSpan()
	if kept && parent == "" {
		beginRoot(b, trace).Done() // the trace's own record may not have been saved
	}
}

// beginRoot begins the span that stands for the trace, over the agents that handed off.
func beginRoot(b *reader.Batch, trace string) *reader.Builder {
	s := b.Span()
	s.Trace = b.TraceID(trace)
	s.ID = b.SpanID(trace)
	s.Kind = record.KindWorkflow
	s.Flags |= record.Synthetic
	return s
}

// readSpanData gives a span its kind, its name and its attributes.
func readSpanData(b *reader.Batch, s *reader.Builder, data *fastjson.Value) {
	kind := jsontree.String(data, "type")
	name := jsontree.String(data, "name")
	s.Kind = reader.KindOf(kind)
	switch kind {
	case "generation", "response":
		s.Kind = record.KindChat // and it is named after its model
	case "handoff":
		name = strings.TrimSuffix("handoff to "+jsontree.String(data, "to_agent"), " to ")
	case "custom":
		s.Kind = reader.KindOf(jsontree.String(data, "data", "sdk_span_type"))
		name = cmp.Or(name, kind)
	default:
		name = cmp.Or(name, kind)
	}
	s.Name = b.Symbol(name)
	data.GetObject().Visit(func(member []byte, v *fastjson.Value) {
		switch key := bytestring.View(member); {
		case key == "type", key == "name":
		case key == "input" && s.Kind == record.KindTool:
			s.DetailJSON(reader.ArgumentsKey, v)
		case key == "output" && s.Kind == record.KindTool:
			s.DetailJSON(reader.ResultKey, v)
		case key == "data" && s.Kind == record.KindTurn:
			// A response's span may have no usage. A task only adds up its turns.
			s.Attributes("data.", v)
		case key == "usage" && !s.Kind.IsCall(), key == "data" && s.Kind != record.KindNone:
			s.DetailJSON(key, v)
		default:
			s.AttributeJSON(s.Key(key), v)
		}
	})
}
