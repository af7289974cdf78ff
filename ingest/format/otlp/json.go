package otlp

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/model/record"
)

const jsonName = "OTLP JSON"

// JSON is an OTLP export request, as the specification or any known producer spells it.
// Its schema is fixed, so it is decoded into structs, in half the time that a tree takes.
// A request in another spelling is first rewritten in that of the specification.
var JSON = &reader.Format{
	Name: jsonName,
	Keys: []string{
		"resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "resource_metrics",
		"batches", "trace", "result",
	},
	Match:      func(record *fastjson.Value) bool { return requestIn(record) != nil },
	Decode:     decodeRespelled,
	DecodeText: decodeAsWritten,
}

// jsonDecoder is one goroutine's state for reading JSON requests.
type jsonDecoder struct {
	requestReader
	buffer     requestBuffer
	specKeys   memo.Memo[string]       // see specKey
	shortLists memo.Memo[reader.Value] // by the text of their AnyValue
	respelled  []byte
	parser     jsontree.Parser // for one value at a time
	plainJSON  []byte          // the latest list or map, as the JSON that it stands for

	// limitErr is the limit that a value of the record being read exceeds.
	limitErr error
}

func jsonDecoderOf(b *reader.Batch) *jsonDecoder {
	d := reader.State[jsonDecoder](b)
	if d.batch == nil {
		d.batch = b
		d.specKeys.Compute = func(key string) (string, string) { return strings.Clone(key), specKey(key) }
		d.shortLists.Compute = func(anyValue string) (string, reader.Value) {
			list := d.parseValue(anyValue)
			list.Text = strings.Clone(list.Text)
			return strings.Clone(anyValue), list
		}
	}
	return d
}

// decodeAsWritten decodes a request that needs no respelling, or a list of them, and
// reports whether it did. It leaves a huge one to the parser, which limits its values.
func decodeAsWritten(b *reader.Batch, text []byte) bool {
	request, ok := requestTextIn(text)
	if !ok || jsontree.MayHaveTooManyValues(bytestring.View(text)) {
		return false
	}
	if isReply := strings.HasPrefix(skipSpace(bytestring.View(text[1:])), `"result":`); isReply {
		b.Format = jaegerReply
	}
	d := jsonDecoderOf(b)
	requests, err := d.buffer.decode(request)
	isEmpty := func(r jsonRequest) bool { return len(r.Spans) == 0 && len(r.Logs) == 0 }
	if err != nil || slices.ContainsFunc(requests, isEmpty) {
		return false
	}
	d.readRequests(requests)
	return true
}

// requestTextIn reports whether the text of an object or an array begins as a request
// does, or a list of them. It returns the text without any wrapper of Jaeger's or Tempo's.
func requestTextIn(text []byte) (request []byte, ok bool) {
	inside := skipSpace(bytestring.View(text[1:]))
	switch {
	case text[0] == '[':
		inside = skipSpace(strings.TrimPrefix(inside, "{"))
	case strings.HasPrefix(inside, `"result":`), strings.HasPrefix(inside, `"trace":`):
		// If the wrapper has more members, what is left of it will fail to decode.
		_, text, _ = bytes.Cut(text, []byte(":"))
		text, ok = bytes.CutSuffix(bytes.TrimSpace(text), []byte("}"))
		if !ok || !bytes.HasPrefix(text, []byte("{")) {
			return nil, false
		}
		inside = skipSpace(bytestring.View(text[1:]))
	}
	return text, strings.HasPrefix(inside, `"resourceSpans"`) || strings.HasPrefix(inside, `"resourceLogs"`)
}

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func trimSpace(text string) string {
	text = skipSpace(text)
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// partialTrace is the doubt about a trace that Tempo has cut at its limit of size.
var partialTrace = record.Doubt{
	Kind: record.Incomplete, Figures: record.OnEverything,
	Text: "{trace is|traces are} only partly here, as Tempo says",
}

// decodeRespelled decodes a request in any spelling.
func decodeRespelled(b *reader.Batch, wrapped *fastjson.Value) {
	request := requestIn(wrapped)
	if request == nil {
		return
	}
	if request == wrapped.Get("result") {
		b.Format = jaegerReply
	}
	if jsontree.String(wrapped, "status") == "PARTIAL" {
		b.Doubt(partialTrace)
	}
	d := jsonDecoderOf(b)
	d.respelled = d.appendRespelled(d.respelled[:0], "", request)
	requests, err := d.buffer.decode(d.respelled)
	if cap(d.respelled) > maxDecodedBytes {
		d.respelled = nil
	}
	// A value of the wrong type is left out, and the rest is still decoded.
	if err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		b.Skip("the OTLP JSON request cannot be read")
		return
	}
	d.readRequests(requests)
}

func (d *jsonDecoder) readRequests(requests []jsonRequest) {
	for _, request := range requests {
		for i := range request.Spans {
			d.readResource(&request.Spans[i])
		}
		for i := range request.Logs {
			d.readResource(&request.Logs[i])
		}
	}
}

func (d *jsonDecoder) readResource(resource *jsonResource) {
	d.beginResource(func() { d.readAttributes(resource.Resource.Attributes, d.resource.add) })
	d.reportLimit()
	for i := range resource.Spans {
		d.readScope(&resource.Spans[i])
	}
	for i := range resource.Logs {
		d.readScope(&resource.Logs[i])
	}
}

func (d *jsonDecoder) readScope(scope *jsonScope) {
	d.scope = scope.Scope.Name
	for i := range scope.Spans {
		d.readSpan(&scope.Spans[i])
	}
	spanFormat := d.batch.Format // log records have a format of their own
	for i := range scope.Logs {
		d.readLog(&scope.Logs[i])
	}
	d.batch.Format = spanFormat
}

// reportLimit reports a value that exceeded a limit since the last call, and returns
// whether there was one.
func (d *jsonDecoder) reportLimit() bool {
	if d.limitErr == nil {
		return false
	}
	d.batch.Skip("%v", d.limitErr)
	d.limitErr = nil
	return true
}

func (d *jsonDecoder) readSpan(span *jsonSpan) {
	b := d.batch
	s := b.Span()
	s.Trace = b.TraceID(span.Trace)
	s.ID = b.SpanID(span.ID)
	s.Parent = b.SpanID(span.Parent)
	s.Name = b.Symbol(span.Name)
	s.Start = d.time(span.Start)
	s.End = d.time(span.End)
	d.readAttributes(span.Attributes, s.Attribute)
	for _, event := range span.Events {
		s.Event(event.Name, d.time(event.Time), func() { d.readAttributes(event.Attributes, s.Attribute) })
	}
	for _, link := range span.Links {
		s.Link(link.Trace, link.Span, func() { d.readAttributes(link.Attributes, asDetails(s)) })
		// A load shows no links, but must find the same faults in them.
		d.readAttributes(link.Attributes, func(*reader.Key, reader.Value) {})
	}
	// The code is a number, or a name such as STATUS_CODE_ERROR.
	code := d.scalar(span.Status.Code).Text
	s.Status(code == jsonStatusError || strings.HasSuffix(code, "ERROR"), span.Status.Message)
	if d.reportLimit() {
		s.Drop()
		return
	}
	d.endSpan(s)
}

// jsonStatusError is protoStatusError as text.
const jsonStatusError = "2"

func (d *jsonDecoder) readLog(from *jsonLog) {
	b := d.batch
	log := d.beginLog()
	log.trace = b.TraceID(from.Trace)
	log.span = b.SpanID(from.Span)
	log.time = d.time(from.Time)
	log.observed = d.time(from.Observed)
	log.name = from.Name
	log.severity = from.Severity
	d.checkLimits(from.Body)
	log.body = log.attributes.copyOf(d.value(from.Body))
	for i := range from.Attributes {
		attribute := &from.Attributes[i]
		d.checkLimits(attribute.Value)
		log.attributes.add(b.Key(attribute.Key), d.value(attribute.Value))
	}
	if !d.reportLimit() {
		d.endLog()
	}
}

// readAttributes calls use for each attribute whose value the batch wants.
func (d *jsonDecoder) readAttributes(attributes []jsonAttribute, use attributeFunc) {
	for i := range attributes {
		attribute := &attributes[i]
		d.checkLimits(attribute.Value)
		key := d.batch.Key(attribute.Key)
		if search := d.batch.SearchOnlyOf(key); search != nil && d.readPassages(search, key, attribute.Value, use) {
			continue
		}
		if d.batch.Wants(key) {
			use(key, d.value(attribute.Value))
		}
	}
}

func (d *jsonDecoder) time(nanos raw) int64 { return d.batch.TimeOf(d.scalar(nanos), time.Nanosecond) }
