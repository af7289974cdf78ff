package record

import (
	"errors"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
)

// Content reads again what the store does not keep: attributes, events and logs.
type Content interface {
	// NewReader returns a reader for one goroutine. It is quickest when asked
	// for records in the order that they were read.
	NewReader(unwanted Unwanted) ContentReader
	// MayHoldInputs is false while no record has an attribute whose Direction is Inward.
	MayHoldInputs() bool
}

// Unwanted marks the meanings of the attributes that a reader's caller would ignore, so
// that it may spare the work of fetching them. Events and logs always come whole.
type Unwanted [field.Meanings]bool

// ContentReader fetches one record at a time. The caller must not change the result,
// whose texts last, but whose lists may be used again by the next call.
type ContentReader interface {
	Read(block, index uint32) (Detail, error)
}

// ErrSourceChanged says that a span's file no longer holds what was read from it.
var ErrSourceChanged = errors.New("source changed since it was read")

// Detail is everything that was recorded for a span, private or not.
type Detail struct {
	Attributes []Attribute
	Events     []Event // events and logs, in order of time
}

// Attribute is one recorded value. Nested objects are flattened into dotted keys.
type Attribute struct {
	Key   string
	Value string // as text; JSON for a list or for structured content
	Type  field.Type
}

// Event is something that happened during a span, or a log line about it.
type Event struct {
	Name       string
	Time       int64 // Unix nanoseconds; 0 is unknown
	Attributes []Attribute
}

// Class says who may see the attribute.
func (a Attribute) Class() field.Class { return field.Classify(a.Key, a.Value, a.Type) }

// First returns the first value with this meaning, on the span or else in its events.
func (d Detail) First(meaning field.Meaning) string {
	find := func(attributes []Attribute) string {
		for _, a := range attributes {
			if field.Lookup(a.Key).Meaning == meaning && a.Value != "" {
				return a.Value
			}
		}
		return ""
	}
	value := find(d.Attributes)
	for i := 0; value == "" && i < len(d.Events); i++ {
		value = find(d.Events[i].Attributes)
	}
	return value
}

// repeatReach is how far back repeated content is looked for, which keeps add linear.
const repeatReach = 1024

// Add adds another record of the same span. A later value replaces an earlier
// one, except that differing content is kept side by side: a reply may come in parts.
// Seen may be nil, if there will be few events.
func (d *Detail) Add(more Detail, seen EventSet) {
	earlier, events := len(d.Attributes), len(d.Events)
	for _, a := range more.Attributes {
		i := slices.IndexFunc(d.Attributes[:earlier], func(old Attribute) bool { return old.Key == a.Key })
		switch {
		case i >= 0 && a.Type == field.Piece:
			d.Attributes[i].Value += a.Value
		case i >= 0 && slices.Contains(d.Attributes[max(i, earlier-repeatReach):earlier], a):
		case i >= 0 && (a.Class() != field.Content || strings.HasPrefix(a.Value, d.Attributes[i].Value)):
			d.Attributes[i] = a
		default:
			d.Attributes = append(d.Attributes, a)
		}
	}
	for _, e := range more.Events {
		if !e.isAmong(seen.candidates(&e, d.Events, events)) {
			e.Attributes = slices.Clone(e.Attributes)
			d.Events = append(d.Events, e)
		}
	}
}

// EventSet holds the position of each event of a span, by its hash.
type EventSet map[Key]int

// candidates returns those of the earlier events that e may repeat. If it repeats
// none, it must be the next to be added.
func (seen EventSet) candidates(e *Event, events []Event, earlier int) []Event {
	if seen == nil {
		return events[:earlier]
	}
	key := KeyOf(e.Name).With(uint64(e.Time))
	for _, a := range e.Attributes {
		key = key.With(uint64(KeyOf(a.Key, a.Value)))
	}
	if i, ok := seen[key]; ok {
		return events[min(i, earlier):min(i+1, earlier)]
	}
	seen[key] = len(events)
	return nil
}

func (e *Event) isAmong(events []Event) bool {
	for i := range events {
		if other := &events[i]; e.Time == other.Time && e.Name == other.Name && slices.Equal(e.Attributes, other.Attributes) {
			return true
		}
	}
	return false
}
