// Package braintrust reads the rows of a Braintrust project's logs or of an experiment.
package braintrust

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is one row, which is a span or an update to one.
var Format = &reader.Format{Name: "Braintrust", Keys: []string{"root_span_id"}, Match: match, Decode: decode}

func match(v *fastjson.Value) bool {
	hasOwnKey := v.Exists("span_attributes") || v.Exists("span_parents") || v.Exists("_is_merge")
	return hasOwnKey && v.Exists("span_id")
}

func decode(b *reader.Batch, row *fastjson.Value) {
	s := b.Span()
	s.ErrorKeyFails = true
	s.SetJSON(field.TraceID, row.Get("root_span_id"))
	s.SetJSON(field.SpanID, row.Get("span_id"))
	s.SetJSON(field.ParentID, b.Unquote(row.Get("span_parents")).Get("0"))
	attributes := b.Unquote(row.Get("span_attributes"))
	s.SetJSON(field.Name, attributes.Get("name"))
	// A "function" is any traced function, and not a tool as it is elsewhere.
	if kind := jsontree.String(attributes, "type"); kind != "function" {
		s.Set(field.Kind, reader.Text(kind))
	}
	b.Unquote(row.Get("metrics")).GetObject().Visit(func(name []byte, v *fastjson.Value) {
		switch key := bytestring.View(name); key {
		case "start":
			s.SetJSON(field.Start, v)
		case "end":
			s.SetJSON(field.End, v)
		default:
			s.AttributeJSON(s.Key("metrics."+key), v)
		}
	})
	if s.Start == 0 && s.End == 0 {
		s.SetJSON(field.Timestamp, row.Get("created"))
	}
	for _, key := range [...]string{"input", "output", "error", "metadata", "tags", "scores"} {
		s.AttributeJSON(s.Key(key), row.Get(key))
	}
	var rated record.Subject
	// A scorer runs in a span of its own, below the one that it rates.
	if jsontree.String(attributes, "type") == "score" && s.Parent != 0 {
		rated = record.Subject{Trace: s.Trace, Span: s.Parent}
	}
	addScores(s, b.Unquote(row.Get("scores")), rated)
	addClassifications(s, b.Unquote(row.Get("classifications")))
	s.DoneSpan()
}

// addScores reads a row's numbers by name. A scorer that passed over the row leaves a null.
func addScores(s *reader.Builder, scores *fastjson.Value, rated record.Subject) {
	scores.GetObject().Visit(func(name []byte, v *fastjson.Value) {
		if value := reader.Scalar(v); value != "" {
			// A span has one score of a name, which a later row may update.
			s.AddScore(reader.Score{Name: string(name), Value: value, ID: "braintrust", Subject: rated})
		}
	})
}

// addClassifications reads a row's lists of labels by name.
func addClassifications(s *reader.Builder, classifications *fastjson.Value) {
	classifications.GetObject().Visit(func(name []byte, classes *fastjson.Value) {
		for _, class := range classes.GetArray() {
			s.AddScore(reader.Score{Name: string(name), Label: reader.Scalar(jsontree.First(class, "label", "id"))})
		}
	})
}
