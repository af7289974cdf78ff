package otlp

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/memo"
)

// JSON is an OTLP export request, as the specification or any known producer spells it.
// Its schema is fixed, so it is decoded into structs, in half the time that a tree takes.
var JSON = &reader.Format{
	Name: "OTLP JSON",
	Keys: []string{
		"resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "resource_metrics",
		"batches", "trace", "result",
	},
	Match:      func(record *fastjson.Value) bool { return requestIn(record) != nil },
	Decode:     decodeRespelled,
	DecodeText: decodeAsWritten,
}

type jsonDecoder struct {
	request
	decoded []jsonRequest

	spellings memo.Memo[string]
	respelled []byte
	parser    reader.Parser     // for one value
	lists     memo.Memo[string] // short ones as plain JSON, by their text
	scratch   []byte
	unclear   bool  // a value in the request has no known member, or several
	littered  bool  // a repeated key has left items beyond the end of a list
	retained  int   // bytes that have been decoded into the same memory
	fault     error // of a value in the record being read
}

func jsonState(b *reader.Batch) *jsonDecoder {
	d := reader.State[jsonDecoder](b)
	if d.batch == nil {
		d.batch = b
		d.spellings.Compute = func(key string) (string, string) { return strings.Clone(key), specKey(key) }
		d.lists.Compute = func(list string) (string, string) { return strings.Clone(list), string(d.plain('a', list)) }
	}
	return d
}

// decodeAsWritten takes a request that needs no respelling, or a list of them. A huge
// one is left to the parser, which bounds its values.
func decodeAsWritten(b *reader.Batch, text []byte) bool {
	if reader.MayBeCrowded(reader.View(text)) {
		return false
	}
	opening := trimLeft(reader.View(text[1:]))
	switch {
	case text[0] == '[':
		opening = trimLeft(strings.TrimPrefix(opening, "{"))
	case strings.HasPrefix(opening, `"result":`), strings.HasPrefix(opening, `"trace":`):
		// If the wrapper has more members, what is inside its braces will not decode.
		_, text, _ = bytes.Cut(text, []byte(":"))
		inner, closed := bytes.CutSuffix(bytes.TrimSpace(text), []byte("}"))
		if text = inner; !closed || !bytes.HasPrefix(text, []byte("{")) {
			return false
		}
		opening = trimLeft(reader.View(text[1:]))
	}
	if !strings.HasPrefix(opening, `"resourceSpans"`) && !strings.HasPrefix(opening, `"resourceLogs"`) {
		return false
	}
	d := jsonState(b)
	if d.unmarshal(text, json.DecodeNoCopyString()) != nil || slices.ContainsFunc(d.decoded, func(r jsonRequest) bool { return len(r.Spans)+len(r.Logs) == 0 }) {
		d.decoded = nil
		return false
	}
	drafts, faults := len(b.Drafts), len(b.Faults)
	if d.read(len(text)); d.unclear || d.littered {
		b.Rewind(drafts, faults)
		return false
	}
	return true
}

func trimLeft(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func decodeRespelled(b *reader.Batch, record *fastjson.Value) {
	request := requestIn(record)
	if request == nil {
		return
	}
	d := jsonState(b)
	d.respelled = d.respell(d.respelled[:0], "", request)
	// A value of the wrong type is only left out.
	err := d.unmarshal(d.respelled, json.DecodeNoCopyString(), json.DecodeFieldPriorityFirstWin())
	if err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		d.decoded = nil
		b.Skip("the OTLP JSON request cannot be read")
	}
	d.read(len(d.respelled))
}

func (d *jsonDecoder) unmarshal(text []byte, options ...json.DecodeOptionFunc) error {
	var into any = &d.decoded
	if text[0] != '[' {
		d.decoded = slices.Grow(d.decoded, 1)[:1]
		into = &d.decoded[0]
	}
	return json.UnmarshalWithOption(text, into, options...)
}

// retainLimit is how much is decoded into the same memory, in which each place stays as
// large as the largest value that it has held.
const retainLimit = 16 << 20

func (d *jsonDecoder) read(size int) {
	format := d.batch.Format
	d.unclear, d.littered = false, false
	requests := drain(&d.decoded)
	for i := range requests {
		for _, resources := range [...][]jsonResource{drainList(d, &requests[i].Spans), drainList(d, &requests[i].Logs)} {
			for i := range resources {
				d.readResource(&resources[i], format)
			}
		}
	}
	d.batch.Format = format
	if d.retained += size; d.retained > retainLimit || d.littered {
		d.decoded, d.respelled, d.retained = nil, nil, 0
	}
}

func (d *jsonDecoder) readResource(resource *jsonResource, format *reader.Format) {
	d.beginResource(func() { d.attributes(&resource.Resource.Attributes, d.resource.add) })
	d.reportFault()
	for _, scopes := range [...][]jsonScope{drainList(d, &resource.Spans), drainList(d, &resource.Logs)} {
		for i := range scopes {
			spans, logs := drainList(d, &scopes[i].Spans), drainList(d, &scopes[i].Logs)
			d.scope, d.batch.Format = drainText(&scopes[i].Scope.Name), format
			for i := range spans {
				d.span(&spans[i])
			}
			for i := range logs {
				d.logRecord(&logs[i])
			}
		}
	}
}

// reportFault says whether a value was past a limit, which loses its record.
func (d *jsonDecoder) reportFault() bool {
	if d.fault == nil {
		return false
	}
	d.batch.Skip("%v", d.fault)
	d.fault = nil
	return true
}

func (d *jsonDecoder) span(span *jsonSpan) {
	b := d.batch
	s := b.Span()
	s.Trace, s.ID, s.Parent = b.TraceID(drainText(&span.Trace)), b.SpanID(drainText(&span.ID)), b.SpanID(drainText(&span.Parent))
	s.Name, s.Start, s.End = b.Symbol(drainText(&span.Name)), d.nanos(&span.Start), d.nanos(&span.End)
	d.attributes(&span.Attributes, s.Field)
	events, links := drainList(d, &span.Events), drainList(d, &span.Links)
	for i := range events {
		s.Event(drainText(&events[i].Name), d.nanos(&events[i].Time), func() { d.attributes(&events[i].Attributes, s.Field) })
	}
	for i := range links {
		link := &links[i]
		s.Link(drainText(&link.Trace), drainText(&link.Span), func() { d.attributes(&link.Attributes, s.Show) })
		d.attributes(&link.Attributes, func(*reader.Key, reader.Value) {}) // if details are not wanted
	}
	code := d.scalar(drain(&span.Status.Code)).Text
	s.Status(code == "2" || strings.HasSuffix(code, "ERROR"), drainText(&span.Status.Message))
	if d.reportFault() {
		s.Drop()
		return
	}
	d.endSpan(s)
}

func (d *jsonDecoder) logRecord(record *jsonLog) {
	b, l := d.batch, d.beginLog()
	l.trace, l.span = b.TraceID(drainText(&record.Trace)), b.SpanID(drainText(&record.Span))
	l.time, l.observed = d.nanos(&record.Time), d.nanos(&record.Observed)
	l.name, l.severity = drainText(&record.Name), drainText(&record.Severity)
	l.body = l.keep(d.value(d.drainValue(&record.Body)))
	attributes := drainList(d, &record.Attributes)
	for i := range attributes {
		kind, text := d.drainValue(&attributes[i].Value)
		d.unclear = d.unclear || kind == 0
		l.add(b.Key(drainText(&attributes[i].Key)), d.value(kind, text))
	}
	if !d.reportFault() {
		d.endLog()
	}
}

// attributes passes on each wanted member of a list of key-value pairs.
func (d *jsonDecoder) attributes(list *[]jsonAttribute, give giver) {
	attributes := drainList(d, list)
	for i := range attributes {
		kind, text := d.drainValue(&attributes[i].Value)
		if key := d.batch.Key(drainText(&attributes[i].Key)); d.batch.Wants(key) {
			d.unclear = d.unclear || kind == 0
			give(key, d.value(kind, text))
		}
	}
}

func (d *jsonDecoder) nanos(time *raw) int64 { return d.scalar(drain(time)).Time(1) }
