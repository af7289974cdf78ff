package otlp

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
)

// JSON is an OTLP export request, as the specification or any known producer spells it.
var JSON = &reader.Format{
	Name: "OTLP JSON",
	Keys: []string{
		"resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "resource_metrics",
		"batches", "trace", "result",
	},
	Match:  func(record *fastjson.Value) bool { return requestIn(record) != nil },
	Decode: decodeJSON,
}

// requestIn returns the request that a record is, or that Tempo or Jaeger wrapped in it.
func requestIn(record *fastjson.Value) *fastjson.Value {
	for _, v := range [...]*fastjson.Value{record, record.Get("trace"), record.Get("result")} {
		signal := reader.First(v, "resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "resource_metrics")
		if signal != nil || scopeSpans(v.Get("batches", "0")) != nil {
			return v
		}
	}
	return nil
}

func scopeSpans(resource *fastjson.Value) *fastjson.Value {
	return reader.First(resource, "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans")
}

type jsonDecoder struct {
	request
	scratch []byte
}

func decodeJSON(b *reader.Batch, record *fastjson.Value) {
	d := reader.State[jsonDecoder](b)
	d.batch = b
	request, format := requestIn(record), b.Format
	for _, resource := range d.list(reader.First(request, "resourceSpans", "resource_spans", "batches")) {
		d.beginResource(func() { d.attributes(resource.Get("resource", "attributes"), d.resource.add) })
		for _, scope := range d.list(scopeSpans(resource)) {
			d.scope = reader.String(reader.First(scope, "scope", "instrumentationLibrary", "instrumentation_library"), "name")
			for _, span := range d.list(reader.First(scope, "spans")) {
				d.span(span)
			}
		}
	}
	for _, resource := range d.list(reader.First(request, "resourceLogs", "resource_logs")) {
		d.beginResource(func() { d.attributes(resource.Get("resource", "attributes"), d.resource.add) })
		for _, scope := range d.list(reader.First(resource, "scopeLogs", "scope_logs", "instrumentationLibraryLogs")) {
			for _, log := range d.list(reader.First(scope, "logRecords", "log_records", "logs")) {
				d.logRecord(log)
			}
		}
	}
	b.Format = format
}

// list returns the items of a list that may be absent.
func (d *jsonDecoder) list(v *fastjson.Value) []*fastjson.Value {
	if v != nil && v.Type() != fastjson.TypeArray {
		d.batch.Skip("OTLP JSON has a value of type %s where a list of resources, scopes or records belongs", v.Type())
	}
	return v.GetArray()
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
			d.attributes(v, s.Field)
		case "status":
			code := b.Value(v.Get("code")).Text
			s.Status(code == "2" || strings.HasSuffix(code, "ERROR"), reader.String(v, "message"))
		case "events":
			d.events(s, v)
		case "links":
			d.links(s, v)
		}
	})
	d.endSpan(s)
}

func (d *jsonDecoder) events(s *reader.Builder, list *fastjson.Value) {
	for _, event := range list.GetArray() {
		s.Event(reader.String(event, "name"), d.batch.Nanos(reader.First(event, "timeUnixNano", "time_unix_nano")), func() {
			d.attributes(event.Get("attributes"), s.Field)
		})
	}
}

func (d *jsonDecoder) links(s *reader.Builder, list *fastjson.Value) {
	for _, link := range list.GetArray() {
		trace, span := reader.First(link, "traceId", "trace_id"), reader.First(link, "spanId", "span_id")
		s.Link(reader.String(trace), reader.String(span), func() { d.attributes(link.Get("attributes"), s.Show) })
	}
}

func (d *jsonDecoder) logRecord(record *fastjson.Value) {
	b, l := d.batch, d.beginLog()
	record.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		switch reader.View(key) {
		case "traceId", "trace_id":
			l.trace = b.TraceID(reader.String(v))
		case "spanId", "span_id":
			l.span = b.SpanID(reader.String(v))
		case "timeUnixNano", "time_unix_nano":
			l.time = b.Nanos(v)
		case "observedTimeUnixNano", "observed_time_unix_nano":
			l.observed = b.Nanos(v)
		case "eventName", "event_name":
			l.name = reader.String(v)
		case "severityText", "severity_text":
			l.severity = reader.String(v)
		case "body":
			l.body = l.keep(d.value(v))
		case "attributes":
			for _, attribute := range v.GetArray() {
				l.add(b.Key(reader.String(attribute, "key")), d.value(attribute.Get("value")))
			}
		}
	})
	d.endLog()
}

// attributes passes on each wanted member of a list of key-value pairs.
func (d *jsonDecoder) attributes(list *fastjson.Value, give giver) {
	for _, attribute := range list.GetArray() {
		if key := d.batch.Key(reader.String(attribute, "key")); d.batch.Wants(key) {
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
