// Package langfuse reads Langfuse's downloads, API responses and bulk exports.
package langfuse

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

// Format is a trace with its observations, one observation, or a score.
var Format = &reader.Format{
	Name:   "Langfuse",
	Keys:   []string{"observations", "trace", "parentObservationId", "parent_observation_id", "usageDetails", "dataType", "data_type"},
	Match:  func(v *fastjson.Value) bool { return observationsIn(v) != nil || isScore(v) || isObservation(v) },
	Decode: decode,
}

func isObservation(v *fastjson.Value) bool {
	if v.Exists("parentObservationId") || v.Exists("parent_observation_id") {
		return true
	}
	return v.Exists("usageDetails") && v.Exists("traceId") && v.Exists("startTime")
}

// observationsIn returns a trace's list. A download may have it twice, or one of them empty.
func observationsIn(v *fastjson.Value) []*fastjson.Value {
	for _, list := range [...][]*fastjson.Value{v.GetArray("observations"), v.GetArray("trace", "observations")} {
		if len(list) > 0 && jsontree.First(list[0], "startTime", "start_time") != nil {
			return list
		}
	}
	return nil
}

// traceFacts is what an observation takes from its trace's record.
type traceFacts struct {
	trace record.Symbol
	root  record.ID
	scope record.Scope
}

func decode(b *reader.Batch, v *fastjson.Value) {
	if isScore(v) {
		decodeScore(b, v, 0)
		return
	}
	observations := observationsIn(v)
	if observations == nil {
		decodeObservation(b, v, traceFacts{})
		return
	}
	facts := decodeTrace(b, cmp.Or(jsontree.First(v, "trace"), v), observations)
	for _, observation := range observations {
		decodeObservation(b, observation, facts)
	}
	decodeScores(b, v.GetArray("scores"), facts.trace)
	decodeScores(b, v.GetArray("trace", "scores"), facts.trace)
}

func parentOf(observation *fastjson.Value) *fastjson.Value {
	return jsontree.First(observation, "parentObservationId", "parent_observation_id")
}

// decodeTrace gives the trace's record to its only root, or makes it the root of several.
func decodeTrace(b *reader.Batch, trace *fastjson.Value, observations []*fastjson.Value) (facts traceFacts) {
	id := jsontree.String(trace, "id")
	if id == "" {
		return facts
	}
	var roots []*fastjson.Value
	for _, observation := range observations {
		if jsontree.String(parentOf(observation)) == "" {
			roots = append(roots, observation)
		}
	}
	s := b.Span()
	setSessionAndUser(s, trace)
	s.DetailJSON("langfuse.trace.tags", nonEmpty(trace.Get("tags")))
	s.Trace = b.TraceID(id)
	facts.trace = s.Trace
	facts.scope = s.Scope
	for _, side := range [...]string{"input", "output"} {
		rootHasIt := len(roots) == 1 && jsontree.First(roots[0], side) != nil
		if b.Detailed() && !rootHasIt {
			// Some exports encode it as JSON text twice.
			s.DetailJSON("langfuse.trace."+side, b.Unquote(b.Unquote(trace.Get(side))))
		}
	}
	if len(roots) > 1 {
		facts.root = record.KeyOf("trace", id).ID()
		s.ID = facts.root
		s.Kind = record.KindWorkflow
		s.Flags = record.Synthetic
		s.SetJSON(field.Name, trace.Get("name"))
	} else {
		s.Flags = record.Attachment
		s.DetailJSON("langfuse.trace.name", trace.Get("name"))
	}
	s.Done()
	return facts
}

func setSessionAndUser(s *reader.Builder, v *fastjson.Value) {
	s.AttributeJSON(s.Key("session.id"), jsontree.First(v, "sessionId", "session_id"))
	s.AttributeJSON(s.Key("user.id"), jsontree.First(v, "userId", "user_id"))
}

// nonEmpty returns a list that has items, or else nil.
func nonEmpty(list *fastjson.Value) *fastjson.Value {
	if len(list.GetArray()) == 0 {
		return nil
	}
	return list
}

func decodeObservation(b *reader.Batch, observation *fastjson.Value, facts traceFacts) {
	s := b.Span()
	s.Trace = cmp.Or(b.TraceID(jsontree.String(jsontree.First(observation, "traceId", "trace_id"))), facts.trace)
	s.Parent = cmp.Or(b.SpanID(jsontree.String(parentOf(observation))), facts.root)
	s.SetJSON(field.SpanID, observation.Get("id"))
	s.SetJSON(field.Name, observation.Get("name"))
	s.SetJSON(field.Kind, observation.Get("type"))
	s.SetJSON(field.Start, jsontree.First(observation, "startTime", "start_time"))
	s.SetJSON(field.End, jsontree.First(observation, "endTime", "end_time"))
	if s.Kind == record.KindEvent {
		s.End = s.Start
	}
	message := jsontree.String(jsontree.First(observation, "statusMessage", "status_message"))
	s.Status(jsontree.String(observation, "level") == "ERROR", message)
	setSessionAndUser(s, observation)
	s.AttributeJSON(s.Key("model"), jsontree.First(observation, "model", "providedModelName", "provided_model_name"))
	setUsage(b, s, observation)
	if b.Detailed() {
		s.DetailJSON("input", b.Unquote(observation.Get("input")))
		parameters := b.Unquote(jsontree.First(observation, "modelParameters", "model_parameters"))
		parameters.GetObject().Visit(func(key []byte, v *fastjson.Value) {
			s.DetailJSON("model_parameters."+string(key), v)
		})
	}
	s.AttributeJSON(s.Key("output"), observation.Get("output"))
	b.Unquote(observation.Get("metadata")).GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if name := bytestring.View(key); name == "attributes" || name == "resourceAttributes" {
			addAttributes(s, b.Unquote(v))
		} else {
			s.AttributeJSON(s.Key("metadata."+name), v)
		}
	})
	s.FillFrom(&facts.scope)
	s.DoneSpan()
}

// addAttributes gives the span's original attributes, whose numbers Langfuse keeps as text.
func addAttributes(s *reader.Builder, object *fastjson.Value) {
	object.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if text := jsontree.String(v); text != "" {
			// Some releases leave a zero in OTLP's wrapping.
			if number, ok := strings.CutPrefix(text, `{"intValue":`); ok {
				text = strings.Trim(number, `"}`)
			}
			s.Attribute(s.Key(bytestring.View(key)), reader.Typed(text))
		} else {
			s.AttributeJSON(s.Key(bytestring.View(key)), v)
		}
	})
}

func isEmpty(object *fastjson.Value) bool {
	return object.GetObject() == nil || object.GetObject().Len() == 0
}

// countsTokens reports whether the older form of usage has counts, and they are of tokens.
func countsTokens(usage *fastjson.Value) bool {
	sum := usage.GetFloat64("total") + usage.GetFloat64("input") + usage.GetFloat64("output")
	unit := jsontree.String(usage, "unit")
	return sum != 0 && (unit == "" || unit == "TOKENS")
}

// setUsage gives an observation's tokens and cost. Zeros there mean "not recorded".
func setUsage(b *reader.Batch, s *reader.Builder, observation *fastjson.Value) {
	usage := b.Unquote(jsontree.First(observation, "usageDetails", "usage_details"))
	if older := observation.Get("usage"); isEmpty(usage) && countsTokens(older) {
		usage = older
	}
	s.Buckets(usage)
	s.SetJSON(field.Cost, b.Unquote(jsontree.First(observation, "costDetails", "cost_details")).Get("total"))
	s.SetJSON(field.Cost, jsontree.First(observation, "totalCost", "total_cost"))
	s.SetJSON(field.Cost, observation.Get("calculatedTotalCost"))
}
