package record

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
)

// repeatReach is how many attributes back a repeated one is looked for, which keeps
// merging linear.
const repeatReach = 1024

// Merge merges in the detail of a later record of the same span. A later value replaces an
// earlier one under the same key, except that differing content is kept side by side,
// since a reply may come in parts. An event that the span already has is left out.
// Seen may be nil if there will be few events.
func (d *Detail) Merge(later Detail, seen EventSet) {
	earlierAttributes := len(d.Attributes)
	for _, attribute := range later.Attributes {
		d.mergeAttribute(attribute, earlierAttributes)
	}
	earlierEvents := len(d.Events)
	for _, event := range later.Events {
		if !event.isAmong(seen.candidates(&event, d.Events, earlierEvents)) {
			event.Attributes = slices.Clone(event.Attributes)
			d.Events = append(d.Events, event)
		}
	}
}

// mergeAttribute compares an attribute only with the first ones, which are from earlier records.
func (d *Detail) mergeAttribute(a Attribute, earlier int) {
	i := slices.IndexFunc(d.Attributes[:earlier], func(old Attribute) bool { return old.Key == a.Key })
	if i < 0 {
		d.Attributes = append(d.Attributes, a)
		return
	}
	old := &d.Attributes[i]
	switch {
	case a.Type == field.Piece:
		old.Value += a.Value
	case slices.Contains(d.Attributes[max(i, earlier-repeatReach):earlier], a):
		// It is there already.
	case a.Class() != field.Content || strings.HasPrefix(a.Value, old.Value):
		*old = a
	default:
		d.Attributes = append(d.Attributes, a)
	}
}

// EventSet holds the position of each event of a span, by its hash.
type EventSet map[Key]int

// candidates returns those of the first earlier events that e may repeat. If it repeats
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
	return slices.ContainsFunc(events, func(other Event) bool {
		return e.Time == other.Time && e.Name == other.Name && slices.Equal(e.Attributes, other.Attributes)
	})
}
