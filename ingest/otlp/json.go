// Package otlp reads OpenTelemetry's own formats.
package otlp

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// JSON is an OTLP export request, as the specification or any known producer spells it.
var JSON = &reader.Format{
	Name:   "OTLP JSON",
	Keys:   []string{"resourceSpans", "resource_spans", "batches"},
	Decode: decodeJSON,
}

// pair is an attribute of a resource, which each of its spans gets.
type pair struct {
	key   string
	value reader.Value
}

type jsonDecoder struct {
	batch   *reader.Batch
	shared  []pair
	scratch []byte
}

func decodeJSON(b *reader.Batch, request *fastjson.Value) {
	d := reader.State[jsonDecoder](b)
	d.batch = b
	for _, resource := range reader.First(request, "resourceSpans", "resource_spans", "batches").GetArray() {
		d.shared = d.shared[:0]
		d.attributes(resource.Get("resource", "attributes"), func(key string, value reader.Value) {
			d.shared = append(d.shared, pair{key, reader.Value{Text: strings.Clone(value.Text), Type: value.Type}})
		})
		for _, scope := range reader.First(resource, "scopeSpans", "scope_spans", "instrumentationLibrarySpans").GetArray() {
			for _, span := range scope.GetArray("spans") {
				d.span(span)
			}
		}
	}
}

func (d *jsonDecoder) span(span *fastjson.Value) {
	b := d.batch
	s := b.Span()
	span.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		switch reader.View(key) {
		case "traceId", "trace_id":
			s.Trace = b.TraceID(reader.String(v))
		case "spanId", "span_id":
			s.ID = b.SpanID(reader.String(v))
		case "parentSpanId", "parent_span_id":
			s.Parent = b.SpanID(reader.String(v))
		case "name":
			s.Name = b.Symbol(reader.String(v))
		case "startTimeUnixNano", "start_time_unix_nano":
			s.Start = b.Nanos(v)
		case "endTimeUnixNano", "end_time_unix_nano":
			s.End = b.Nanos(v)
		case "attributes":
			d.attributes(v, s.Attr)
		case "status":
			d.status(s, v)
		case "events":
			for _, event := range v.GetArray() {
				s.Event(reader.String(event, "name"), b.Nanos(reader.First(event, "timeUnixNano", "time_unix_nano")), func() {
					d.attributes(event.Get("attributes"), s.Attr)
				})
			}
		}
	})
	if s.Trace == 0 || s.ID == 0 {
		s.Drop()
		b.Skip("an OTLP span has no trace id or no span id")
		return
	}
	for _, shared := range d.shared {
		s.Attr(shared.key, shared.value)
	}
	s.AwaitEnd()
	s.Done()
}

func (d *jsonDecoder) status(s *reader.Builder, status *fastjson.Value) {
	if code := d.batch.Value(status.Get("code")).Text; code == "2" || strings.HasSuffix(code, "ERROR") {
		s.Flags |= model.Failed
	}
	s.DetailJSON("status.message", status.Get("message"))
}

// attributes passes on each wanted member of a list of key-value pairs.
func (d *jsonDecoder) attributes(list *fastjson.Value, give func(key string, value reader.Value)) {
	for _, attribute := range list.GetArray() {
		if key := reader.String(attribute, "key"); d.batch.Wants(key) {
			give(key, d.value(attribute.Get("value")))
		}
	}
}

// unwrap returns the one member of an AnyValue that is set, and its kind's initial.
func unwrap(anyValue *fastjson.Value) (kind byte, inner *fastjson.Value) {
	anyValue.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if len(key) > 1 && v.Type() != fastjson.TypeNull {
			kind, inner = key[0], v
		}
	})
	return kind, inner
}

func (d *jsonDecoder) value(anyValue *fastjson.Value) reader.Value {
	kind, inner := unwrap(anyValue)
	if kind == 'a' || kind == 'k' {
		d.scratch = d.appendPlain(d.scratch[:0], anyValue)
		return reader.Value{Text: reader.View(d.scratch), Type: field.JSON}
	}
	value := d.batch.Value(inner)
	if kind == 'i' || kind == 'd' {
		value.Type = field.Number
	}
	return value
}

// appendPlain appends an AnyValue as the JSON that it stands for.
func (d *jsonDecoder) appendPlain(dst []byte, anyValue *fastjson.Value) []byte {
	kind, inner := unwrap(anyValue)
	switch {
	case inner == nil:
		return append(dst, "null"...)
	case kind == 'i' && reader.TypeOf(reader.String(inner)) == field.Number:
		return append(dst, reader.String(inner)...)
	case kind != 'a' && kind != 'k':
		return reader.AppendJSON(dst, inner)
	}
	brackets := "[]"
	if kind == 'k' {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, item := range inner.GetArray("values") {
		if i > 0 {
			dst = append(dst, ',')
		}
		if kind == 'k' {
			dst, item = append(reader.AppendQuoted(dst, reader.String(item, "key")), ':'), item.Get("value")
		}
		dst = d.appendPlain(dst, item)
	}
	return append(dst, brackets[1])
}
