// Package openaiagents reads what the OpenAI Agents SDK's traces and spans export.
package openaiagents

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is the result of export() on a trace or a span.
var Format = &reader.Format{
	Name: "OpenAI Agents SDK",
	Keys: []string{"span_data", "workflow_name"},
	Match: func(record *fastjson.Value) bool {
		object := reader.String(record, "object")
		return object == "trace" || object == "trace.span"
	},
	Decode: decode,
}

func decode(b *reader.Batch, record *fastjson.Value) {
	if reader.String(record, "object") == "trace" {
		s := beginRoot(b, reader.String(record, "id"))
		s.SetJSON(field.Name, record.Get("workflow_name"))
		s.SetJSON(field.Session, record.Get("group_id"))
		s.JSON("metadata", record.Get("metadata"))
		s.DoneSpan()
		return
	}
	trace := reader.String(record, "trace_id")
	s := b.Span()
	s.Trace, s.ID = b.TraceID(trace), b.SpanID(reader.String(record, "id"))
	parent := reader.String(record, "parent_id")
	s.Parent = b.SpanID(cmp.Or(parent, trace))
	s.SetJSON(field.Start, record.Get("started_at"))
	s.SetJSON(field.End, record.Get("ended_at"))
	describe(b, s, record.Get("span_data"))
	if failure := reader.First(record, "error"); failure != nil {
		// The SDK's own message is the same for every failed tool.
		s.Status(true, cmp.Or(reader.String(failure, "data", "error"), reader.String(failure, "message")))
		s.DetailJSON("error.stage", failure.Get("message"))
	}
	if s.DoneSpan() && parent == "" {
		beginRoot(b, trace).Done() // the trace's own record may not have been saved
	}
}

// beginRoot begins the span that stands for the trace, over the agents that handed off.
func beginRoot(b *reader.Batch, trace string) *reader.Builder {
	s := b.Span()
	s.Trace, s.ID, s.Kind = b.TraceID(trace), b.SpanID(trace), record.KindWorkflow
	s.Flags |= record.Synthetic
	return s
}

func describe(b *reader.Batch, s *reader.Builder, data *fastjson.Value) {
	kind, name := reader.String(data, "type"), reader.String(data, "name")
	s.Kind = reader.KindOf(kind)
	switch kind {
	case "generation", "response":
		s.Kind = record.KindChat // and it is named after its model
	case "handoff":
		name = strings.TrimSuffix("handoff to "+reader.String(data, "to_agent"), " to ")
	case "custom":
		// A task or a turn sums the calls below it, so its data is only shown.
		s.Kind = reader.KindOf(reader.String(data, "data", "sdk_span_type"))
		fallthrough
	default:
		name = cmp.Or(name, kind)
	}
	s.Name = b.Symbol(name)
	data.GetObject().Visit(func(member []byte, v *fastjson.Value) {
		switch key := reader.View(member); {
		case key == "type", key == "name":
		case key == "input" && s.Kind == record.KindTool:
			s.DetailJSON(reader.ArgumentsKey, v)
		case key == "output" && s.Kind == record.KindTool:
			s.DetailJSON(reader.ResultKey, v)
		case key == "usage" && !s.Kind.IsCall(), key == "data" && s.Kind != record.KindNone:
			s.DetailJSON(key, v)
		default:
			s.JSON(key, v)
		}
	})
}
