package reader

import (
	"strings"
	"time"

	"github.com/valyala/fastjson"
	"github.com/valyala/fastjson/fastfloat"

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

// String returns the text of the JSON string at a path, or "". It lasts as long as v.
func String(v *fastjson.Value, path ...string) string { return View(v.GetStringBytes(path...)) }

// First returns the first of these members of v that is present and not null.
func First(v *fastjson.Value, keys ...string) *fastjson.Value {
	for _, key := range keys {
		if member := v.Get(key); member != nil && member.Type() != fastjson.TypeNull {
			return member
		}
	}
	return nil
}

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

// TypeOf returns the type of a value in a format that has only text.
func TypeOf(text string) field.Type {
	// The parser's error quotes all of the text, so it is shown only what may be a number.
	if mayBeNumber(text) {
		if _, err := fastfloat.Parse(text); err == nil {
			return field.Number
		}
	}
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return field.Bool
	}
	return field.Text
}

func mayBeNumber(text string) bool {
	for i := range len(text) {
		if c := text[i]; c-'0' > 9 && (i == len(text)-1 || c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E') {
			return false
		}
	}
	return text != ""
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
	at, _ := b.calendar.Time(text, unit, time.UTC)
	return at
}
