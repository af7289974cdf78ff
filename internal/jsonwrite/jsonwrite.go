// Package jsonwrite writes JSON by appending to a slice of bytes.
//
// Its strings are safe to print: besides what JSON requires, it escapes the
// characters that a terminal would obey. [Buffer] writes one token at a time, for
// output that comes by the million, and [Buffer.Value] writes any Go value.
package jsonwrite

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// Buffer is JSON text in the making. Its methods add the commas, judging by the last
// byte alone, so a caller may take back what it wrote by shortening the slice.
type Buffer []byte

// separate adds a comma if a value ends just before.
func (b *Buffer) separate() {
	if len(*b) == 0 {
		return
	}
	switch (*b)[len(*b)-1] {
	case '{', '[', ':', '\n':
	default:
		*b = append(*b, ',')
	}
}

// Raw writes text that is already JSON: a value, or the beginning of a member or value.
func (b *Buffer) Raw(text string) {
	b.separate()
	*b = append(*b, text...)
}

// Append adds text with no comma before it, such as closing brackets or a line break.
func (b *Buffer) Append(text string) { *b = append(*b, text...) }

// BeginObject opens an object.
func (b *Buffer) BeginObject() { b.Raw("{") }

// EndObject closes an object.
func (b *Buffer) EndObject() { b.Append("}") }

// BeginArray opens an array.
func (b *Buffer) BeginArray() { b.Raw("[") }

// EndArray closes an array.
func (b *Buffer) EndArray() { b.Append("]") }

// Key begins a member whose name needs no escaping. It returns b, for the value.
func (b *Buffer) Key(name string) *Buffer {
	b.Raw(`"`)
	b.Append(name)
	b.Append(`":`)
	return b
}

// EscapedKey is Key for a name that may hold anything.
func (b *Buffer) EscapedKey(name string) *Buffer {
	b.Text(name)
	b.Append(":")
	return b
}

// Text writes a string.
func (b *Buffer) Text(text string) {
	b.separate()
	*b = AppendQuoted(*b, text)
}

// Int writes a whole number.
func (b *Buffer) Int(value int64) {
	b.separate()
	*b = strconv.AppendInt(*b, value, 10)
}

// Float writes a number as encoding/json does, or null if it is not finite.
func (b *Buffer) Float(value float64) {
	const smallestPlain, largestPlain = 1e-6, 1e21 // beyond these, encoding/json uses an exponent
	size := math.Abs(value)
	if size == 0 || size >= smallestPlain && size < largestPlain {
		b.separate()
		*b = strconv.AppendFloat(*b, value, 'f', -1, 64)
		return
	}
	b.Value(value)
}

// Bool writes true or false.
func (b *Buffer) Bool(value bool) { b.Raw(strconv.FormatBool(value)) }

// Null writes null.
func (b *Buffer) Null() { b.Raw("null") }

// Value writes a Go value as encoding/json does, or null if JSON cannot hold it.
func (b *Buffer) Value(value any) {
	if b.Encode(value) != nil {
		b.Null()
	}
}

// Encode is Value, but writes nothing and returns an error if JSON cannot hold the value.
func (b *Buffer) Encode(value any) error {
	text, err := marshal(value)
	if err != nil {
		return err
	}
	b.separate()
	*b = appendTerminalSafe(*b, text)
	return nil
}

// Members writes the members of a struct or map into the object that is open.
func (b *Buffer) Members(object any) error {
	text, err := marshal(object)
	if err != nil || len(text) <= len("{}") {
		return err
	}
	b.separate()
	*b = appendTerminalSafe(*b, text[1:len(text)-1])
	return nil
}

// Indented returns the finished text with a member on each line, ending in a line break.
func (b *Buffer) Indented() ([]byte, error) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, *b, "", "  "); err != nil {
		return nil, err
	}
	return append(indented.Bytes(), '\n'), nil
}

// marshal is json.Marshal without the escaping of HTML.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}
