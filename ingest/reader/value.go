package reader

import (
	"cmp"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/internal/pyrepr"
	"github.com/tracewalk/tracewalk/model/field"
)

// Value is an attribute's value as text. It may point into a buffer that is about to be
// reused; a Builder copies what it keeps. A Value with no text is absent.
type Value struct {
	Text string
	Type field.Type
}

// Text returns a text value.
func Text(text string) Value { return Value{text, field.Text} }

// Typed returns a value of a format that has only text, with the type that it appears to have.
func Typed(text string) Value { return Value{text, scalar.TypeOf(text)} }

// Value returns any JSON value as text, which is valid until the next call. Null and nil
// are absent.
func (b *Batch) Value(v *fastjson.Value) Value {
	if v == nil {
		return Value{}
	}
	switch v.Type() {
	case fastjson.TypeString:
		text, _ := v.StringBytes()
		return Value{bytestring.View(text), field.Text}
	case fastjson.TypeNumber:
		b.scratch = v.MarshalTo(b.scratch[:0])
		return Value{bytestring.View(b.scratch), field.Number}
	case fastjson.TypeTrue:
		return Value{"true", field.Bool}
	case fastjson.TypeFalse:
		return Value{"false", field.Bool}
	case fastjson.TypeArray, fastjson.TypeObject:
		b.scratch = jsontree.Append(b.scratch[:0], v)
		return Value{bytestring.View(b.scratch), field.JSON}
	}
	return Value{}
}

// Parse reads JSON that was written inside a string, or returns nil. The result is valid
// until the next draft begins.
func (b *Batch) Parse(text string) *fastjson.Value {
	if b.parsersUsed == len(b.parsers) {
		b.parsers = append(b.parsers, new(jsontree.Parser))
	}
	v, err := b.parsers[b.parsersUsed].Parse(text)
	if jsontree.IsLimit(err) {
		b.Warn("a string was not looked into: %v", err)
	}
	if err != nil {
		return nil
	}
	b.parsersUsed++
	return v
}

// ParseObject is Parse for an object or a list, which may also be written as Python's repr.
func (b *Batch) ParseObject(text string) *fastjson.Value {
	if v := b.Parse(text); v != nil {
		return v
	}
	if converted, ok := pyrepr.ToJSON(text); ok {
		return b.Parse(converted)
	}
	return nil
}

// UnquoteReply is Unquote for a model's reply, which may also be written as Python's repr.
func (b *Batch) UnquoteReply(v *fastjson.Value) *fastjson.Value {
	if text := jsontree.String(v); producer.IsReprWithUsage(text) {
		return b.ParseObject(text)
	}
	return b.Unquote(v)
}

// Unquote returns the object, list or string that the string v holds as JSON. It returns
// any other v as it is.
func (b *Batch) Unquote(v *fastjson.Value) *fastjson.Value {
	if text := jsontree.String(v); text != "" && (text[0] == '{' || text[0] == '[' || text[0] == '"') {
		return cmp.Or(b.Parse(text), v)
	}
	return v
}

// Time reads a JSON value as scalar.Time does, in UTC if it names no zone. It returns 0,
// which means unknown, for a value that is no time.
func (b *Batch) Time(v *fastjson.Value, unit time.Duration) int64 {
	return b.TimeOf(b.Value(v), unit)
}

// Nanos is Time for a count of nanoseconds since 1970.
func (b *Batch) Nanos(v *fastjson.Value) int64 { return b.Time(v, time.Nanosecond) }

// TimeOf is Time for a Value.
func (b *Batch) TimeOf(v Value, unit time.Duration) int64 {
	if v.Text == "" {
		return 0
	}
	at, _ := b.times.Time(v.Text, unit, time.UTC)
	return at
}
