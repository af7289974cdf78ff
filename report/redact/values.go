package redact

import (
	"math"
	"strconv"
	"strings"
)

// The methods here each write one OTLP attribute. Its key must need no escaping.

// attributeEnd closes an attribute's value, and the attribute.
const attributeEnd = "}}"

// beginAttribute writes an attribute up to the key that gives its value's type.
func (e *Encoder) beginAttribute(key, valueType string) {
	e.out.Raw(`{"key":"`)
	e.out.Append(key)
	e.out.Append(`","value":{"`)
	e.out.Append(valueType)
	e.out.Append(`":`)
}

// writeText writes nothing for an empty text.
func (e *Encoder) writeText(key, text string) {
	if text != "" {
		e.beginAttribute(key, "stringValue")
		e.out.Text(text)
		e.out.Append(attributeEnd)
	}
}

// writeListOfOne writes a list that holds one text.
func (e *Encoder) writeListOfOne(key, text string) {
	e.beginAttribute(key, "arrayValue")
	e.out.Append(`{"values":[{"stringValue":`)
	e.out.Text(text)
	e.out.Append("}]}" + attributeEnd)
}

func (e *Encoder) writeBool(key, text string) {
	value, _ := strconv.ParseBool(text)
	e.beginAttribute(key, "boolValue")
	e.out.Bool(value)
	e.out.Append(attributeEnd)
}

func (e *Encoder) writeWhole(key string, value int64) {
	e.beginAttribute(key, "intValue")
	e.writeInt64(value)
	e.out.Append(attributeEnd)
}

// writeInt64 writes just a value, in the quotes that OTLP puts around 64 bits.
func (e *Encoder) writeInt64(value int64) {
	e.out.Raw(`"`)
	e.out = strconv.AppendInt(e.out, value, 10)
	e.out.Append(`"`)
}

// writeFraction writes the shortest digits that give back a float of so many bits.
func (e *Encoder) writeFraction(key string, value float64, bits int) {
	e.beginAttribute(key, "doubleValue")
	e.out = strconv.AppendFloat(e.out, value, 'g', -1, bits)
	e.out.Append(attributeEnd)
}

// writeNumber writes the text of a number as the type that fits it.
func (e *Encoder) writeNumber(key, text string) {
	if !strings.Contains(text, ".") {
		if value, err := strconv.ParseInt(text, 10, 64); err == nil {
			e.writeWhole(key, value)
			return
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		e.writeText(key, text)
		return
	}
	e.writeFraction(key, value, 64)
}
