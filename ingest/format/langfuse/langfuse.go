// Package langfuse reads Langfuse's downloads, API responses and bulk exports.
package langfuse

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is a trace with its observations, one observation, or a score.
var Format = &reader.Format{
	Name: "Langfuse",
	Keys: []string{"observations", "trace", "parentObservationId", "parent_observation_id", "usageDetails", "dataType", "data_type"},
	Match: func(record *fastjson.Value) bool {
		return observationsIn(record) != nil || isScore(record) ||
			record.Exists("parentObservationId") || record.Exists("parent_observation_id") ||
			record.Exists("usageDetails") && record.Exists("traceId") && record.Exists("startTime")
	},
	Decode: decode,
}

// observationsIn returns a trace's list. A download may have it twice, or one of them empty.
func observationsIn(record *fastjson.Value) []*fastjson.Value {
	for _, list := range [...][]*fastjson.Value{record.GetArray("observations"), record.GetArray("trace", "observations")} {
		if len(list) > 0 && reader.First(list[0], "startTime", "start_time") != nil {
			return list
		}
	}
	return nil
}

// above is what an observation takes from its trace's record.
type above struct {
	trace record.Symbol
	root  record.ID
	scope record.Scope
}

func decode(b *reader.Batch, record *fastjson.Value) {
	if isScore(record) {
		attachScore(b, record)
		return
	}
	observations := observationsIn(record)
	if observations == nil {
		observe(b, record, above{})
		return
	}
	outer := describeTrace(b, cmp.Or(reader.First(record, "trace"), record), observations)
	for _, observation := range observations {
		observe(b, observation, outer)
	}
}

func isScore(record *fastjson.Value) bool {
	return reader.First(record, "dataType", "data_type") != nil && record.Exists("source") && record.Exists("value")
}

// attachScore shows a score among the events of what it rates.
func attachScore(b *reader.Batch, score *fastjson.Value) {
	trace := b.TraceID(reader.String(reader.First(score, "traceId", "trace_id")))
	if trace == 0 {
		return
	}
	s := b.Span()
	s.Trace, s.ID = trace, b.SpanID(reader.String(reader.First(score, "observationId", "observation_id")))
	s.DetailJSON("score.name", score.Get("name"))
	s.DetailJSON("score.value", score.Get("value"))
	s.AsLog("score", b.Time(score.Get("timestamp"), 0))
	s.Done()
}

func parentOf(observation *fastjson.Value) *fastjson.Value {
	return reader.First(observation, "parentObservationId", "parent_observation_id")
}

// describeTrace gives the trace's record to its only root, or makes it the root of several.
func describeTrace(b *reader.Batch, trace *fastjson.Value, observations []*fastjson.Value) (outer above) {
	id := reader.String(trace, "id")
	if id == "" {
		return outer
	}
	var roots []*fastjson.Value
	for _, observation := range observations {
		if reader.String(parentOf(observation)) == "" {
			roots = append(roots, observation)
		}
	}
	s := b.Span()
	identify(s, trace)
	s.DetailJSON("langfuse.trace.tags", nonEmpty(trace.Get("tags")))
	s.Trace = b.TraceID(id)
	outer.trace, outer.scope = s.Trace, s.Scope
	for _, side := range [...]string{"input", "output"} {
		if b.Detailed() && (len(roots) != 1 || reader.First(roots[0], side) == nil) {
			s.DetailJSON("langfuse.trace."+side, b.Unquote(b.Unquote(trace.Get(side))))
		}
	}
	if len(roots) > 1 {
		outer.root = record.KeyOf("trace", id).ID()
		s.ID, s.Kind, s.Flags = outer.root, record.KindWorkflow, record.Synthetic
		s.SetJSON(field.Name, trace.Get("name"))
	} else {
		s.Flags = record.Attachment
		s.DetailJSON("langfuse.trace.name", trace.Get("name"))
	}
	s.Done()
	return outer
}

func identify(s *reader.Builder, record *fastjson.Value) {
	s.JSON("session.id", reader.First(record, "sessionId", "session_id"))
	s.JSON("user.id", reader.First(record, "userId", "user_id"))
}

func nonEmpty(list *fastjson.Value) *fastjson.Value {
	if len(list.GetArray()) == 0 {
		return nil
	}
	return list
}

func observe(b *reader.Batch, o *fastjson.Value, outer above) {
	s := b.Span()
	s.Trace = cmp.Or(b.TraceID(reader.String(reader.First(o, "traceId", "trace_id"))), outer.trace)
	s.Parent = cmp.Or(b.SpanID(reader.String(parentOf(o))), outer.root)
	s.SetJSON(field.SpanID, o.Get("id"))
	s.SetJSON(field.Name, o.Get("name"))
	s.SetJSON(field.Kind, o.Get("type"))
	s.SetJSON(field.Start, reader.First(o, "startTime", "start_time"))
	s.SetJSON(field.End, reader.First(o, "endTime", "end_time"))
	if s.Kind == record.KindEvent {
		s.End = s.Start
	}
	s.Status(reader.String(o, "level") == "ERROR", reader.String(reader.First(o, "statusMessage", "status_message")))
	identify(s, o)
	s.JSON("model", reader.First(o, "model", "providedModelName", "provided_model_name"))
	spend(b, s, o)
	if b.Detailed() {
		s.DetailJSON("input", b.Unquote(o.Get("input")))
		b.Unquote(reader.First(o, "modelParameters", "model_parameters")).GetObject().Visit(func(key []byte, v *fastjson.Value) {
			s.DetailJSON("model_parameters."+string(key), v)
		})
	}
	s.JSON("output", o.Get("output"))
	b.Unquote(o.Get("metadata")).GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if name := reader.View(key); name == "attributes" || name == "resourceAttributes" {
			attributes(s, b.Unquote(v))
		} else {
			s.JSON("metadata."+name, v)
		}
	})
	s.FillFrom(&outer.scope)
	s.DoneSpan()
}

// attributes gives the span's original attributes, whose numbers Langfuse keeps as text.
func attributes(s *reader.Builder, object *fastjson.Value) {
	object.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if text := reader.String(v); text != "" {
			// Some releases leave a zero in OTLP's wrapping.
			if number, ok := strings.CutPrefix(text, `{"intValue":`); ok {
				text = strings.Trim(number, `"}`)
			}
			s.Attr(reader.View(key), reader.Typed(text))
		} else {
			s.JSON(reader.View(key), v)
		}
	})
}

func isEmpty(object *fastjson.Value) bool {
	return object.GetObject() == nil || object.GetObject().Len() == 0
}

func spendsAny(usage *fastjson.Value) bool {
	return usage.GetFloat64("total")+usage.GetFloat64("input")+usage.GetFloat64("output") != 0
}

// spend gives an observation's tokens and cost. Zeros there mean "not recorded".
func spend(b *reader.Batch, s *reader.Builder, o *fastjson.Value) {
	usage := b.Unquote(reader.First(o, "usageDetails", "usage_details"))
	if old := o.Get("usage"); isEmpty(usage) && spendsAny(old) && cmp.Or(reader.String(old, "unit"), "TOKENS") == "TOKENS" {
		usage = old
	}
	s.Buckets(usage)
	s.SetJSON(field.Cost, b.Unquote(reader.First(o, "costDetails", "cost_details")).Get("total"))
	s.SetJSON(field.Cost, reader.First(o, "totalCost", "total_cost"))
	s.SetJSON(field.Cost, o.Get("calculatedTotalCost"))
}
