package query

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Value is what a span has for a label or an attribute.
type Value struct {
	Text  string // whole and unmasked; "" if the span has none
	Class field.Class
}

// None is shown in place of a value that a span lacks.
const None = "(none)"

// String returns the value as it may be shown: a user id is masked.
func (v Value) String() string {
	switch {
	case v.Text == "":
		return None
	case v.Class == field.UserID:
		return field.Mask(v.Text)
	}
	return v.Text
}

// Equals returns a filter for the spans that have exactly this value for a label or an
// attribute. The filter's text masks user ids and content.
func Equals(key string, value Value, zone *time.Location) *Filter {
	test := func(text string) bool { return text == value.Text }
	t := newAttributeKey(key).term(test)
	if label := LabelNamed(key); label != nil {
		t = label.term(zone, test)
	}
	name, isScore := ScoreNamed(key)
	if isScore {
		t = coveredTerm(name, func(score model.Score) bool { return value.Text == "" || test(ScoreText(score)) })
		t.negated = value.Text == ""
	}
	t.text = Quote(key) + "=" + Quote(value.Text)
	if t.negated {
		t.text = "-" + Quote(key) + ":*"
	}
	if value.Class == field.UserID || value.Class == field.Content {
		t.text = Quote(key) + ":" + Quote(field.Mask(value.Text))
	}
	return filterOf(t)
}

// Column gives each span of a selection its value for one label or attribute. Its
// methods take a span with its number, as a Visitor is given them.
type Column struct {
	label *Label // nil for an attribute
	zone  *time.Location

	// An attribute is read in advance. Values lists its distinct values, starting with
	// the empty one, and codes holds each span's index in that list.
	codes  []uint32
	values []Value
}

// Code is a cheap stand-in for Value: spans with the same code have the same value.
func (c *Column) Code(number int, span model.Span) uint64 {
	if c.label != nil {
		return c.label.code(span)
	}
	return uint64(c.codes[number])
}

// Value returns the span's value.
func (c *Column) Value(number int, span model.Span) Value {
	if c.label == nil {
		return c.values[c.codes[number]]
	}
	value := Value{Text: c.label.text(span, c.zone), Class: field.Safe}
	if c.label.isUserID {
		value.Class = field.UserID
	}
	return value
}

// IsUnknownAttribute reports whether the key is no label, and no span has it as an attribute.
func (c *Column) IsUnknownAttribute() bool { return len(c.values) == 1 }

// Columns returns a column for each key. A key that is no label names an attribute, and
// all of those are read in one pass over the input. Days and hours are those of zone.
// If some attributes cannot be read, it returns the error together with the rest.
func (s *Selection) Columns(ctx context.Context, keys []string, zone *time.Location) ([]*Column, error) {
	columns := make([]*Column, len(keys))
	var readers []*columnReader
	for i, key := range keys {
		if label := LabelNamed(key); label != nil {
			columns[i] = &Column{label: label, zone: zone}
			continue
		}
		if name, isScore := ScoreNamed(key); isScore {
			columns[i] = s.scoreColumn(ctx, name)
			continue
		}
		columns[i] = &Column{codes: make([]uint32, s.size()), values: []Value{{}}}
		readers = append(readers, &columnReader{key: newAttributeKey(key), column: columns[i], codeOf: map[string]uint32{}})
	}
	if len(readers) == 0 {
		return columns, nil
	}
	err := s.readDetails(ctx, s.shown, func(number int, detail record.Detail) {
		for _, reader := range readers {
			reader.read(number, detail)
		}
	})
	for _, reader := range readers {
		if reader.key.inherited() {
			inherit(ctx, s.numbering, s.shown, reader.column.codes)
		}
	}
	return columns, err
}

// columnReader fills the column of an attribute. It is safe for concurrent use.
type columnReader struct {
	key    attributeKey
	mu     sync.Mutex
	column *Column
	codeOf map[string]uint32
}

func (r *columnReader) read(number int, detail record.Detail) {
	attribute, ok := r.key.find(detail)
	if !ok {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	code, ok := r.codeOf[attribute.Value]
	if !ok {
		text := strings.Clone(attribute.Value) // the detail's memory is reused
		code = uint32(len(r.column.values))
		r.codeOf[text] = code
		r.column.values = append(r.column.values, Value{Text: text, Class: attribute.Class()})
	}
	r.column.codes[number] = code
}
