package otlp

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

var errTooDeep = fmt.Errorf("a value is nested more than %d levels deep", jsontree.MaxDepth)

// value returns an AnyValue as text, which is valid until the next call.
func (d *protoDecoder) value(anyValue []byte) reader.Value {
	member, _ := consumeField(anyValue)
	var valueType field.Type
	switch member.tag {
	case stringValue:
		return reader.Text(member.text())
	case bytesValue:
		return reader.Text(base64.StdEncoding.EncodeToString(member.bytes))
	case boolValue:
		valueType = field.Bool
	case intValue, doubleValue:
		valueType = field.Number
	case arrayValue, kvlistValue:
		valueType = field.JSON
	}
	d.plainJSON = d.appendPlainJSON(d.plainJSON[:0], anyValue, 0)
	if string(d.plainJSON) == "null" {
		return reader.Value{}
	}
	return reader.Value{Text: bytestring.View(d.plainJSON), Type: valueType}
}

// appendPlainJSON appends an AnyValue as the JSON that it stands for, or null if there is none.
func (d *protoDecoder) appendPlainJSON(dst, anyValue []byte, depth int) []byte {
	switch member, _ := consumeField(anyValue); member.tag {
	case stringValue, bytesValue:
		return jsontree.AppendQuoted(dst, d.value(anyValue).Text)
	case boolValue:
		return strconv.AppendBool(dst, member.number != 0)
	case intValue:
		return strconv.AppendInt(dst, int64(member.number), 10)
	case doubleValue:
		if number := math.Float64frombits(member.number); !math.IsNaN(number) && !math.IsInf(number, 0) {
			return strconv.AppendFloat(dst, number, 'f', -1, 64)
		}
	case arrayValue, kvlistValue:
		return d.appendListOrMap(dst, member, depth)
	}
	return append(dst, "null"...)
}

func (d *protoDecoder) appendListOrMap(dst []byte, member protoField, depth int) []byte {
	if depth == jsontree.MaxDepth {
		d.batch.Warn("%v; what lies deeper was left out", errTooDeep)
		return jsontree.AppendQuoted(dst, errTooDeep.Error())
	}
	isMap := member.tag == kvlistValue
	brackets := "[]"
	if isMap {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for item := range d.fields(member.bytes) {
		anyValue := item.bytes
		if isMap {
			var key string
			key, anyValue = d.keyAndValue(item.bytes)
			dst = jsontree.AppendKey(dst, key)
		}
		dst = d.appendPlainJSON(dst, anyValue, depth+1)
		dst = append(dst, ',')
	}
	return jsontree.Close(dst, brackets[1])
}
