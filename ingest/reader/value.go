package reader

import (
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
)

// Value is an attribute's value as text. It may point into a buffer that is about
// to be reused. The zero Value is "absent".
type Value struct {
	Text string
	Type field.Type
}

// Text returns a text value.
func Text(text string) Value { return Value{text, field.Text} }

// Typed returns a value of a format that has only text, with the type that it looks to have.
func Typed(text string) Value { return Value{text, TypeOf(text)} }

// Value returns any JSON value as text, which lasts until the next call. Null and
// nil are absent.
func (b *Batch) Value(v *fastjson.Value) Value {
	if v == nil {
		return Value{}
	}
	var t field.Type
	switch v.Type() {
	case fastjson.TypeString:
		text, _ := v.StringBytes()
		return Value{View(text), field.Text}
	case fastjson.TypeNull:
		return Value{}
	case fastjson.TypeNumber:
		t = field.Number
	case fastjson.TypeTrue, fastjson.TypeFalse:
		t = field.Bool
	default:
		t = field.JSON
		b.scratch = AppendJSON(b.scratch[:0], v)
		return Value{View(b.scratch), t}
	}
	b.scratch = v.MarshalTo(b.scratch[:0])
	return Value{View(b.scratch), t}
}

// Nanos reads a JSON count of nanoseconds since 1970, quoted or not. It gives 0 for
// anything else.
func (b *Batch) Nanos(v *fastjson.Value) int64 { return b.Time(v, time.Nanosecond) }

// NanosIn is Nanos for the text of a value.
func (b *Batch) NanosIn(text string) int64 { return b.timeIn(text, time.Nanosecond) }

// Time reads a JSON time in UTC as a Calendar does. It gives 0 for anything else.
func (b *Batch) Time(v *fastjson.Value, unit time.Duration) int64 {
	return b.timeIn(b.Value(v).Text, unit)
}

func (b *Batch) timeIn(text string, unit time.Duration) int64 {
	if text == "" {
		return 0
	}
	at, _ := scalar.Time(text, unit, time.UTC)
	return at
}
