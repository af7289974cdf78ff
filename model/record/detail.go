package record

import "github.com/tracewalk/tracewalk/model/field"

// Detail is everything that was recorded for a span, private or not.
type Detail struct {
	Attributes []Attribute
	Events     []Event // events and logs, in order of time
	// Scores is set only on the way to a recording. A snapshot gives them through its spans.
	Scores []Score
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

// IsHidden reports whether the screen leaves the attribute's value out by default.
func (a Attribute) IsHidden() bool {
	class := a.Class()
	return class == field.Content || class == field.UserID
}

// First returns the first value with this meaning, on the span or else in its events.
func (d Detail) First(meaning field.Meaning) string {
	return d.firstWhere(func(key string) bool { return field.Lookup(key).Meaning == meaning })
}

// FirstUnder is First for one exact key.
func (d Detail) FirstUnder(wanted string) string {
	return d.firstWhere(func(key string) bool { return key == wanted })
}

func (d Detail) firstWhere(fits func(key string) bool) string {
	find := func(attributes []Attribute) string {
		for _, a := range attributes {
			if fits(a.Key) && a.Value != "" {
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
