package reader

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Parse reads JSON that was written inside a string, or returns nil. The result lasts
// until the next draft begins.
func (b *Batch) Parse(text string) *fastjson.Value {
	if b.parsed == len(b.parsers) {
		b.parsers = append(b.parsers, new(jsontree.Parser))
	}
	v, err := b.parsers[b.parsed].Parse(text)
	if IsLimit(err) {
		b.Warn("a string was not looked into: %v", err)
	}
	if err != nil {
		return nil
	}
	b.parsed++
	return v
}

// Unquote returns the object, list or string that a string holds as JSON, or else v.
func (b *Batch) Unquote(v *fastjson.Value) *fastjson.Value {
	if text := String(v); text != "" && (text[0] == '{' || text[0] == '[' || text[0] == '"') {
		return cmp.Or(b.Parse(text), v)
	}
	return v
}

// Status gives a span's outcome. A message such as "TimeoutError: no answer" also
// names the failure, if nothing else does.
func (s *Builder) Status(failed bool, message string) {
	s.Detail("status.message", Text(message))
	if !failed {
		return
	}
	s.Flags |= record.Failed
	name := message
	if end := strings.IndexAny(message, ":( \n"); end >= 0 {
		name = message[:end]
	}
	for _, suffix := range []string{"Error", "Exception", "Timeout"} {
		if len(name) > len(suffix) && strings.HasSuffix(name, suffix) && field.IsWord(name) && s.ExceptionType == 0 {
			s.ExceptionType = s.batch.Symbol(name)
		}
	}
}

// Events adds a list of objects that each have a name, a time and a map of attributes.
func (s *Builder) Events(list *fastjson.Value) {
	for _, event := range list.GetArray() {
		at := s.batch.Time(First(event, "timestamp", "time", "time_unix_nano"), 0)
		s.Event(String(event, "name"), at, func() { s.Members("", First(event, "attributes", "kwargs")) })
	}
}

// Link adds a reference to a span that is not the parent. Its attributes are those
// that fill gives to Detail.
func (s *Builder) Link(trace, span string, fill func()) {
	if s.batch.Detailed() {
		s.Event("link", 0, func() {
			s.Detail("link.trace_id", Text(scalar.TraceID(trace)))
			s.Detail("link.span_id", Text(scalar.SpanID(span)))
			fill()
		})
	}
}

// DoneSpan is Done for a format in which every span has ids and, in time, an end.
func (s *Builder) DoneSpan() bool {
	if s.Trace == 0 || s.ID == 0 {
		s.batch.Skip("a span in %s has no trace id or no span id", s.Format.Name)
		s.Drop()
		return false
	}
	s.AwaitEnd()
	return s.Done()
}
