package query

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Grouping is a list of keys to group spans by. The zero Grouping makes one group.
type Grouping struct {
	keys []token
	zone *time.Location
}

// ParseGrouping reads keys with commas between them, such as "run,agent". A key
// that is not built in names an attribute. Days and hours are those of zone.
func ParseGrouping(text string, zone *time.Location) (Grouping, error) {
	grouping, s := Grouping{zone: zone}, &scanner{input: text, end: len(text)}
	for more := true; more; more = s.more() && s.accept(",").text != "" {
		s.more()
		key, err := s.word(",")
		if err != nil {
			return Grouping{}, err
		}
		if key.text == "" {
			return Grouping{}, key.mistake("a key is missing; use an attribute or one of %s", strings.Join(LabelNames(), ", "))
		}
		if name := canonical(key.text); labelNamed(name) != nil {
			key.text = name
		}
		grouping.keys = append(grouping.keys, key)
	}
	if s.more() {
		return Grouping{}, s.since(s.at).mistake("put a comma between keys, as in run,agent")
	}
	return grouping, nil
}

// DefaultGrouping is by model, or by name where the selection has no model call.
func DefaultGrouping(s *Selection) Grouping {
	key := "name"
	for matches := range s.Matches() {
		if matches.Trace().Totals().Calls > 0 && matches.Totals().Calls > 0 {
			key = "model"
			break
		}
	}
	return Grouping{keys: []token{{input: key, to: len(key), text: key}}}
}

// Keys lists the names of the keys.
func (g Grouping) Keys() []string {
	names := make([]string, len(g.keys))
	for i, key := range g.keys {
		names[i] = key.text
	}
	return names
}

// String returns the grouping as it would be typed.
func (g Grouping) String() string {
	names := g.Keys()
	for i, name := range names {
		names[i] = quote(name)
	}
	return strings.Join(names, ",")
}

// ReadsDetails reports whether any key is an attribute, which means reading the input again.
func (g Grouping) ReadsDetails() bool {
	return slices.ContainsFunc(g.keys, func(key token) bool { return labelNamed(key.text) == nil })
}

// IsTime reports whether the ith key is a period of time, such as day.
func (g Grouping) IsTime(i int) bool {
	l := labelNamed(g.keys[i].text)
	return l != nil && l.timely
}

// Value is what the spans of a group have for one key.
type Value struct {
	Text  string // whole and unmasked; "" for spans that have none
	Class field.Class
}

// None names the group of spans that lack a key.
const None = "(none)"

// String is the value as it may be shown: a user id is masked.
func (v Value) String() string {
	switch {
	case v.Text == "":
		return None
	case v.Class == field.UserID:
		return field.Mask(v.Text)
	}
	return v.Text
}

// Filter selects the spans that have these values. Its text masks user ids.
func (g Grouping) Filter(values []Value) (filter *Filter) {
	for i, value := range values {
		test := func(text string) bool { return text == value.Text }
		key := g.keys[i].text
		t := newAttributeKey(key).term(test)
		if l := labelNamed(key); l != nil {
			t = l.term(g.zone, test)
		}
		if t.text = quote(key) + "=" + quote(value.Text); value.Class == field.UserID || value.Class == field.Content {
			t.text = quote(key) + ":" + quote(field.Mask(value.Text))
		}
		filter = filter.And(&Filter{[]term{t}})
	}
	return filter
}

// A column gives each span of a selection its value for one key.
type column struct {
	label *label
	zone  *time.Location
	// An attribute has been read ahead: codes has each span's place in values.
	codes  []uint32
	values []Value
}

func (c *column) code(number int, span model.Span) uint64 {
	if c.label != nil {
		return c.label.code(span)
	}
	return uint64(c.codes[number])
}

func (c *column) value(number int, span model.Span) Value {
	if c.label == nil {
		return c.values[c.codes[number]]
	}
	value := Value{c.label.text(span, c.zone), field.Safe}
	if c.label.masked {
		value.Class = field.UserID
	}
	return value
}

// columns reads, in one pass, whatever attributes the keys name. With an error
// other than that of ctx, it still returns what could be read.
func (g Grouping) columns(ctx context.Context, s *Selection) ([]*column, error) {
	columns := make([]*column, len(g.keys))
	var readers []*attributeReader
	for i, key := range g.keys {
		if columns[i] = (&column{label: labelNamed(key.text), zone: g.zone}); columns[i].label == nil {
			columns[i].codes, columns[i].values = make([]uint32, s.size()), []Value{{}}
			readers = append(readers, &attributeReader{key: newAttributeKey(key.text), column: columns[i], known: map[string]uint32{}})
		}
	}
	if len(readers) == 0 {
		return columns, nil
	}
	err := s.readDetails(ctx, s.shown, func(number int, detail record.Detail) {
		for _, r := range readers {
			r.read(number, detail)
		}
	})
	for _, r := range readers {
		if r.key.inherited() {
			inherit(ctx, s.layout, s.shown, r.column.codes)
		}
	}
	return columns, err
}

// attributeReader fills a column from several goroutines.
type attributeReader struct {
	key    attributeKey
	column *column
	mu     sync.Mutex
	known  map[string]uint32
}

func (r *attributeReader) read(number int, detail record.Detail) {
	a, ok := r.key.find(detail)
	if !ok {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	code, ok := r.known[a.Value]
	if !ok {
		text := strings.Clone(a.Value)
		code = uint32(len(r.column.values))
		r.known[text], r.column.values = code, append(r.column.values, Value{text, a.Class()})
	}
	r.column.codes[number] = code
}
