package otlp

import (
	"encoding/hex"
	"errors"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
)

var protoFormat = &reader.Format{Name: "OTLP protobuf"}

// protoDecoder is one goroutine's state for reading protobuf requests.
type protoDecoder struct {
	requestReader
	err       error  // the first fault in the request
	plainJSON []byte // the latest value, as the JSON that it stands for
	hexIDs    []byte // the ids of the record being read
}

func protoDecoderOf(b *reader.Batch) *protoDecoder {
	d := reader.State[protoDecoder](b)
	d.batch = b
	return d
}

// signal is OpenTelemetry's word for the kind of records that a request holds.
type signal uint8

const (
	unknownSignal signal = iota
	spanSignal
	logSignal
	metricSignal
)

// signalOf tells what a record is by the types of its fields, since nothing names it.
func (d *protoDecoder) signalOf(record []byte) signal {
	found := logSignal
	for f := range d.fields(record) {
		switch f.tag {
		case spanKind, spanStart, spanEnd:
			return spanSignal
		case metricName: // or a span's trace id, which a later field will show
			found = metricSignal
		}
	}
	return found
}

// maxFaults is how many records of a block may be unreadable before the rest is given up.
const maxFaults = 10_000

// readRequest reads an export request. If it is broken, the records before the fault are kept.
func (d *protoDecoder) readRequest(request []byte, holds signal) {
	for f := range d.fields(request) {
		if f.tag == requestResources {
			d.readResource(f.bytes, holds)
		}
	}
	if d.err != nil {
		d.batch.Skip("broken OTLP protobuf: %v", d.err)
		d.err = nil
	}
}

func (d *protoDecoder) readResource(message []byte, holds signal) {
	d.beginResource(func() {
		d.readAttributes(d.find(message, resourcesResource).bytes, resourceAttributes, d.resource.add)
	})
	for f := range d.fields(message) {
		if f.tag == resourcesScopes || f.tag == resourcesLegacyScopes {
			d.readScope(f.bytes, holds)
		}
	}
}

func (d *protoDecoder) readScope(message []byte, holds signal) {
	if d.batch.Detailed() {
		d.ignoringFaults(func() {
			scope := d.find(message, scopesScope)
			d.scope = d.find(scope.bytes, scopeName).text()
		})
	}
	for f := range d.fields(message) {
		if f.tag != scopesRecords {
			continue
		}
		if holds == unknownSignal {
			holds = d.signalOf(f.bytes)
		}
		d.hexIDs = d.hexIDs[:0]
		switch {
		case len(d.batch.Faults) >= maxFaults:
			d.err = errors.New("too many of its records cannot be read")
		case holds == spanSignal:
			d.readSpan(f.bytes)
		case holds == logSignal:
			d.readLog(f.bytes)
		}
	}
}

// hex returns an id in hexadecimal. The text is valid until the next record.
func (d *protoDecoder) hex(id protoField) string {
	start := len(d.hexIDs)
	d.hexIDs = hex.AppendEncode(d.hexIDs, id.bytes)
	return bytestring.View(d.hexIDs[start:])
}

func (d *protoDecoder) readSpan(span []byte) {
	b := d.batch
	b.Format = protoFormat
	s := b.Span()
	for f := range d.fields(span) {
		switch f.tag {
		case spanTraceID:
			s.Trace = b.TraceID(d.hex(f))
		case spanID:
			s.ID = b.SpanID(d.hex(f))
		case spanParentID:
			s.Parent = b.SpanID(d.hex(f))
		case spanName:
			s.Name = b.Symbol(f.text())
		case spanStart:
			s.Start = f.time()
		case spanEnd:
			s.End = f.time()
		case spanAttributes:
			d.readAttribute(f.bytes, s.Attribute)
		case spanEvents:
			d.readEvent(s, f.bytes)
		case spanLinks:
			d.readLink(s, f.bytes)
		case spanStatus:
			failed := d.find(f.bytes, statusCode).number == protoStatusError
			s.Status(failed, d.find(f.bytes, statusMessage).text())
		}
	}
	if d.err != nil {
		s.Drop()
		return
	}
	d.endSpan(s)
}

func (d *protoDecoder) readEvent(s *reader.Builder, event []byte) {
	name := d.find(event, eventName).text()
	at := d.find(event, eventTime).time()
	s.Event(name, at, func() { d.readAttributes(event, eventAttributes, s.Attribute) })
}

func (d *protoDecoder) readLink(s *reader.Builder, link []byte) {
	trace := d.hex(d.find(link, linkTraceID))
	span := d.hex(d.find(link, linkSpanID))
	s.Link(trace, span, func() {
		d.ignoringFaults(func() { d.readAttributes(link, linkAttributes, asDetails(s)) })
	})
}

// ignoringFaults reads a part that a load may skip. A fault there must not change the
// drafts, which have to be those that the load made.
func (d *protoDecoder) ignoringFaults(read func()) {
	err := d.err
	read()
	d.err = err
}

func (d *protoDecoder) readLog(record []byte) {
	b := d.batch
	log := d.beginLog()
	for f := range d.fields(record) {
		switch f.tag {
		case logTime:
			log.time = f.time()
		case logObservedTime:
			log.observed = f.time()
		case logSeverityText:
			log.severity = f.text()
		case logBody:
			log.body = log.attributes.copyOf(d.value(f.bytes))
		case logAttributes:
			key, value := d.keyAndValue(f.bytes)
			log.attributes.add(b.Key(key), d.value(value))
		case logTraceID:
			log.trace = b.TraceID(d.hex(f))
		case logSpanID:
			log.span = b.SpanID(d.hex(f))
		case logEventName:
			log.name = f.text()
		}
	}
	if d.err == nil {
		d.endLog()
	}
}

// readAttributes calls readAttribute for each field of a message that has this tag.
func (d *protoDecoder) readAttributes(message []byte, attributes tag, use attributeFunc) {
	for f := range d.fields(message) {
		if f.tag == attributes {
			d.readAttribute(f.bytes, use)
		}
	}
}

// readAttribute calls use for a key-value pair, if the batch wants its value.
func (d *protoDecoder) readAttribute(pair []byte, use attributeFunc) {
	text, value := d.keyAndValue(pair)
	if key := d.batch.Key(text); d.batch.Wants(key) {
		d.ignoringFaults(func() { use(key, d.value(value)) })
	}
}

func (d *protoDecoder) keyAndValue(pair []byte) (key string, anyValue []byte) {
	for f := range d.fields(pair) {
		switch f.tag {
		case pairKey:
			key = f.text()
		case pairValue:
			anyValue = f.bytes
		}
	}
	return key, anyValue
}
