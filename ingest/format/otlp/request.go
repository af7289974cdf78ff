// Package otlp reads OpenTelemetry's own formats: spans and logs, as JSON or protobuf.
package otlp

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// request is what reading an export request involves in either encoding.
type request struct {
	batch *reader.Batch
	// resource and scope describe the records being read.
	resource attributes
	scope    string
	scopeKey *reader.Key
	producer producer
	log      logRecord
}

// A giver is handed attributes.
type giver func(*reader.Key, reader.Value)

// attributes is a list that keeps its own copy of each value, and reuses its memory.
type attributes struct {
	pairs []pair
	texts []byte
}

type pair struct {
	key   *reader.Key
	value reader.Value
}

func (a *attributes) reset() { a.pairs, a.texts = a.pairs[:0], a.texts[:0] }

func (a *attributes) keep(value reader.Value) reader.Value {
	a.texts = append(a.texts, value.Text...)
	value.Text = reader.View(a.texts[len(a.texts)-len(value.Text):])
	return value
}

func (a *attributes) add(key *reader.Key, value reader.Value) {
	a.pairs = append(a.pairs, pair{key, a.keep(value)})
}

func (a *attributes) get(key string) string {
	for _, p := range a.pairs {
		if p.key.Text == key {
			return p.value.Text
		}
	}
	return ""
}

func (a *attributes) giveTo(s *reader.Builder) {
	for _, p := range a.pairs {
		s.Field(p.key, p.value)
	}
}

// producer is a program whose logs report the same calls as its spans.
type producer uint8

const (
	anyProducer producer = iota
	claudeCode
	codex
	geminiCLI
)

// beginResource starts on the records of a resource, whose attributes fill adds.
func (r *request) beginResource(fill func()) {
	r.scopeKey = r.batch.Key("otel.scope.name")
	r.resource.reset()
	fill()
	switch service := r.resource.get("service.name"); {
	case strings.HasPrefix(service, "claude-code"):
		r.producer = claudeCode
	case strings.HasPrefix(service, "codex"):
		r.producer = codex
	case service == "gemini-cli":
		r.producer = geminiCLI
	default:
		r.producer = anyProducer
	}
}

// endSpan adds what the span shares with its neighbours, and finishes it.
func (r *request) endSpan(s *reader.Builder) {
	r.resource.giveTo(s)
	s.Show(r.scopeKey, reader.Text(r.scope))
	if r.producer != anyProducer {
		r.identify(s, r.producer)
	}
	s.DoneSpan()
}
