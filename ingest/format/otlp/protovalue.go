package otlp

import (
	"encoding/base64"
	"math"
	"strconv"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
)

// The fields of an AnyValue.
const (
	stringValue = 1<<3 | delimited
	boolValue   = 2<<3 | varint
	intValue    = 3<<3 | varint
	doubleValue = 4<<3 | fixed64
	arrayValue  = 5<<3 | delimited
	kvlistValue = 6<<3 | delimited
	bytesValue  = 7<<3 | delimited
)

// value returns an AnyValue as text, which lasts until the next call.
func (d *protoDecoder) value(anyValue []byte) reader.Value {
	f, _ := consume(anyValue)
	t := field.Number
	switch f.tag {
	case stringValue:
		return reader.Text(f.text())
	case bytesValue:
		return reader.Text(base64.StdEncoding.EncodeToString(f.bytes))
	case boolValue:
		t = field.Bool
	case arrayValue, kvlistValue:
		t = field.JSON
	}
	if d.scratch = d.appendPlain(d.scratch[:0], anyValue, 0); string(d.scratch) == "null" {
		return reader.Value{}
	}
	return reader.Value{Text: reader.View(d.scratch), Type: t}
}

// appendPlain appends an AnyValue as the JSON that it stands for.
func (d *protoDecoder) appendPlain(dst, anyValue []byte, depth int) []byte {
	f, _ := consume(anyValue)
	switch number := math.Float64frombits(f.number); {
	case f.tag == stringValue, f.tag == bytesValue:
		return reader.AppendQuoted(dst, d.value(anyValue).Text)
	case f.tag == boolValue:
		return strconv.AppendBool(dst, f.number != 0)
	case f.tag == intValue:
		return strconv.AppendInt(dst, int64(f.number), 10)
	case f.tag == doubleValue && !math.IsNaN(number) && !math.IsInf(number, 0):
		return strconv.AppendFloat(dst, number, 'f', -1, 64)
	case f.tag != arrayValue && f.tag != kvlistValue:
		return append(dst, "null"...)
	case depth == reader.MaxDepth:
		d.batch.Warn("%v; what lies deeper was left out", errTooDeep)
		return reader.AppendQuoted(dst, errTooDeep.Error())
	}
	brackets := "[]"
	if f.tag == kvlistValue {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for item := range d.fields(f.bytes) {
		if dst[len(dst)-1] != brackets[0] {
			dst = append(dst, ',')
		}
		if f.tag == kvlistValue {
			var key string
			key, item.bytes = d.keyValue(item.bytes)
			dst = append(reader.AppendQuoted(dst, key), ':')
		}
		dst = d.appendPlain(dst, item.bytes, depth+1)
	}
	return append(dst, brackets[1])
}
