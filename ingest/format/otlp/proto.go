package otlp

import (
	"encoding/hex"
	"errors"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// Messages are read in place with protowire. The generated types would take many
// times the input's size in memory, and cannot tell which signal a file holds.

var protoFormat = &reader.Format{Name: "OTLP protobuf"}

// tag is a field's number and wire type.
type tag uint64

// The wire types. A field's tag is its number times 8, plus one of these.
const (
	varint    = tag(protowire.VarintType)
	fixed64   = tag(protowire.Fixed64Type)
	delimited = tag(protowire.BytesType)
)

// protoField holds a field's value as bytes or as a number, as its tag says.
type protoField struct {
	tag
	bytes  []byte
	number uint64
}

func (f protoField) text() string { return reader.View(f.bytes) }

func (f protoField) time() int64 { return max(int64(f.number), 0) }

type protoDecoder struct {
	request
	err     error // the first fault in the message
	scratch []byte
	ids     []byte
}

// fields yields a message's fields. It stops at a fault, here or deeper down.
func (d *protoDecoder) fields(message []byte) iter.Seq[protoField] {
	return func(yield func(protoField) bool) {
		for len(message) > 0 && d.err == nil {
			f, length := consume(message)
			if length < 0 {
				d.err = errCorrupt
				return
			}
			if message = message[length:]; !yield(f) {
				return
			}
		}
	}
}

// consume reads one field. A negative length is a protowire error code.
func consume(message []byte) (f protoField, length int) {
	number, wireType, start := protowire.ConsumeTag(message)
	if start < 0 {
		return f, start
	}
	f.tag = tag(protowire.EncodeTag(number, wireType))
	switch rest := message[start:]; wireType {
	case protowire.BytesType:
		f.bytes, length = protowire.ConsumeBytes(rest)
	case protowire.VarintType:
		f.number, length = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		f.number, length = protowire.ConsumeFixed64(rest)
	default:
		length = protowire.ConsumeFieldValue(number, wireType, rest)
	}
	if length < 0 {
		return f, length
	}
	return f, start + length
}

// find returns the field with this tag. Fields come in any order.
func (d *protoDecoder) find(message []byte, wanted tag) protoField {
	for f := range d.fields(message) {
		if f.tag == wanted {
			return f
		}
	}
	return protoField{}
}

type signal uint8

const (
	anySignal signal = iota
	spanSignal
	logSignal
	metricSignal
)

// signalOf tells what a record is by the types of its fields, as nothing names it.
func (d *protoDecoder) signalOf(record []byte) signal {
	found := logSignal
	for f := range d.fields(record) {
		switch f.tag {
		case 6<<3 | varint, 7<<3 | fixed64, 8<<3 | fixed64: // kind, start, end
			return spanSignal
		case 1<<3 | delimited: // a metric's name, unless it proves a trace id
			found = metricSignal
		}
	}
	return found
}

// maxFaults is how many records of a block may be unreadable before it is given up.
const maxFaults = 10_000

// message reads an export request, and reports it if it is broken.
func (d *protoDecoder) message(message []byte, holds signal) {
	for resource := range d.fields(message) {
		if resource.tag != 1<<3|delimited {
			continue
		}
		d.beginResource(func() { d.attributes(d.find(resource.bytes, 1<<3|delimited).bytes, 1, d.resource.add) })
		for scope := range d.fields(resource.bytes) {
			if scope.tag == 2<<3|delimited || scope.tag == 1000<<3|delimited {
				d.records(scope.bytes, holds)
			}
		}
	}
	if d.err != nil {
		d.batch.Skip("broken OTLP protobuf: %v", d.err)
		d.err = nil
	}
}

func (d *protoDecoder) records(scope []byte, holds signal) {
	if d.batch.Detailed() {
		d.quietly(func() { d.scope = d.find(d.find(scope, 1<<3|delimited).bytes, 1<<3|delimited).text() })
	}
	for record := range d.fields(scope) {
		if record.tag != 2<<3|delimited {
			continue
		}
		if holds == anySignal {
			holds = d.signalOf(record.bytes)
		}
		switch {
		case len(d.batch.Faults) >= maxFaults:
			d.err = errors.New("too many of its records cannot be read")
		case holds == spanSignal:
			d.span(record.bytes)
		case holds == logSignal:
			d.logRecord(record.bytes)
		}
	}
}

// hex spells an id. The text lasts until the next record.
func (d *protoDecoder) hex(id []byte) string {
	start := len(d.ids)
	d.ids = hex.AppendEncode(d.ids, id)
	return reader.View(d.ids[start:])
}

func (d *protoDecoder) span(span []byte) {
	b := d.batch
	b.Format, d.ids = protoFormat, d.ids[:0]
	s := b.Span()
	for f := range d.fields(span) {
		switch f.tag {
		case 1<<3 | delimited:
			s.Trace = b.TraceID(d.hex(f.bytes))
		case 2<<3 | delimited:
			s.ID = b.SpanID(d.hex(f.bytes))
		case 4<<3 | delimited:
			s.Parent = b.SpanID(d.hex(f.bytes))
		case 5<<3 | delimited:
			s.Name = b.Symbol(f.text())
		case 7<<3 | fixed64:
			s.Start = f.time()
		case 8<<3 | fixed64:
			s.End = f.time()
		case 9<<3 | delimited:
			d.attribute(f.bytes, s.Field)
		case 11<<3 | delimited:
			s.Event(d.find(f.bytes, 2<<3|delimited).text(), d.find(f.bytes, 1<<3|fixed64).time(), func() {
				d.attributes(f.bytes, 3, s.Field)
			})
		case 13<<3 | delimited:
			s.Link(d.hex(d.find(f.bytes, 1<<3|delimited).bytes), d.hex(d.find(f.bytes, 2<<3|delimited).bytes), func() {
				d.quietly(func() { d.attributes(f.bytes, 4, s.Show) })
			})
		case 15<<3 | delimited:
			s.Status(d.find(f.bytes, 3<<3|varint).number == 2, d.find(f.bytes, 2<<3|delimited).text())
		}
	}
	if d.err != nil {
		s.Drop()
		return
	}
	d.endSpan(s)
}

// quietly reads a part that only details need. A fault there must not change the
// drafts, which have to be those that loading made.
func (d *protoDecoder) quietly(read func()) {
	err := d.err
	read()
	d.err = err
}

func (d *protoDecoder) logRecord(record []byte) {
	b, l := d.batch, d.beginLog()
	d.ids = d.ids[:0]
	for f := range d.fields(record) {
		switch f.tag {
		case 1<<3 | fixed64:
			l.time = f.time()
		case 11<<3 | fixed64:
			l.observed = f.time()
		case 3<<3 | delimited:
			l.severity = f.text()
		case 5<<3 | delimited:
			l.body = l.keep(d.value(f.bytes))
		case 6<<3 | delimited:
			key, value := d.keyValue(f.bytes)
			l.add(b.Key(key), d.value(value))
		case 9<<3 | delimited:
			l.trace = b.TraceID(d.hex(f.bytes))
		case 10<<3 | delimited:
			l.span = b.SpanID(d.hex(f.bytes))
		case 12<<3 | delimited:
			l.name = f.text()
		}
	}
	if d.err == nil {
		d.endLog()
	}
}

// attributes passes on the wanted key-value pairs that a message has under this number.
func (d *protoDecoder) attributes(message []byte, number tag, give giver) {
	for f := range d.fields(message) {
		if f.tag == number<<3|delimited {
			d.attribute(f.bytes, give)
		}
	}
}

func (d *protoDecoder) attribute(pair []byte, give giver) {
	text, value := d.keyValue(pair)
	if key := d.batch.Key(text); d.batch.Wants(key) {
		d.quietly(func() { give(key, d.value(value)) })
	}
}

func (d *protoDecoder) keyValue(pair []byte) (key string, anyValue []byte) {
	for f := range d.fields(pair) {
		switch f.tag {
		case 1<<3 | delimited:
			key = f.text()
		case 2<<3 | delimited:
			anyValue = f.bytes
		}
	}
	return key, anyValue
}
