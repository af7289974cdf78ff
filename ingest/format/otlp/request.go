// Package otlp reads OpenTelemetry's own formats: spans and logs, as JSON or protobuf.
//
// The files named json* and proto* each decode one encoding. Both pass what they find to
// a requestReader (request.go), which makes drafts of spans, of log records (logs.go) and
// of the events of coding agents (codingagent.go). framed.go reads the Collector's files,
// which may hold either encoding.
package otlp

import (
	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// requestReader is the part of reading an export request that both encodings share.
type requestReader struct {
	batch *reader.Batch
	// resource, scope and exporter describe the records being read.
	resource attributeList
	scope    string
	exporter *producer.CodingAgent // nil for any other program
	log      logRecord
}

// beginResource starts on the records of a resource. fill adds its attributes to r.resource.
func (r *requestReader) beginResource(fill func()) {
	r.resource.reset()
	fill()
	r.exporter = producer.CodingAgentOf(r.resource.Get("service.name"))
}

// endSpan gives a span what it shares with its neighbours, and finishes it.
func (r *requestReader) endSpan(s *reader.Builder) {
	r.resource.giveTo(s)
	s.Detail("otel.scope.name", reader.Text(r.scope))
	if r.exporter != nil {
		r.exporter.SetCallKey(&s.Record, r.batch.Text(s.Trace), s.ToolCall)
	}
	s.DoneSpan()
}

// attributeFunc is called for each attribute of a list. The value is valid only during the call.
type attributeFunc func(*reader.Key, reader.Value)

// asDetails returns a function that gives attributes to s only to be shown.
func asDetails(s *reader.Builder) attributeFunc {
	return func(key *reader.Key, value reader.Value) { s.Detail(key.Text, value) }
}

// attributeList keeps its own copy of each value, until it is reset.
type attributeList struct {
	items []attribute
	texts []byte
}

type attribute struct {
	key   *reader.Key
	value reader.Value
}

func (l *attributeList) reset() {
	l.items = l.items[:0]
	l.texts = l.texts[:0]
}

// copyOf returns a copy of value in the list's memory, without adding it to the list.
func (l *attributeList) copyOf(value reader.Value) reader.Value {
	start := len(l.texts)
	l.texts = append(l.texts, value.Text...)
	value.Text = bytestring.View(l.texts[start:])
	return value
}

func (l *attributeList) add(key *reader.Key, value reader.Value) {
	l.items = append(l.items, attribute{key, l.copyOf(value)})
}

// Get implements producer.Attributes.
func (l *attributeList) Get(key string) string {
	for _, item := range l.items {
		if item.key.Text == key {
			return item.value.Text
		}
	}
	return ""
}

func (l *attributeList) giveTo(s *reader.Builder) {
	for _, item := range l.items {
		s.Attribute(item.key, item.value)
	}
}
