package conversation

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Hit is the place where a span has a phrase that was searched for.
type Hit struct {
	phrase.Excerpt
	// Message has the phrase. If no message does, it is nil, and Key names the attribute that does.
	Message *Message
	Key     string
}

// FindHit returns where a span's details have a phrase, with about so many bytes on each
// side. It looks first at what the span gave, and then at what it was given, latest first.
func FindHit(span model.Span, detail record.Detail, sought *phrase.Phrase, around int) (Hit, bool) {
	x := ParseSpan(span, detail)
	messages := slices.Concat(x.Tools, x.Input)
	for _, aside := range x.asides {
		messages = append(messages, aside.Message)
	}
	slices.Reverse(messages)
	for _, m := range slices.Concat(x.Output, messages) {
		if excerpt, found := m.Excerpt(phrase.Set{sought}, around); found {
			return Hit{Excerpt: excerpt, Message: m}, true
		}
	}
	attributes := slices.Clone(detail.Attributes)
	for _, event := range detail.Events {
		attributes = append(attributes, event.Attributes...)
	}
	for _, a := range attributes {
		if excerpt, found := sought.Excerpt(a.Value, around); found {
			return Hit{Excerpt: excerpt, Key: a.Key}, true
		}
	}
	return Hit{}, false
}

// Excerpt returns the words around a phrase. It shows JSON without its escapes, unless the
// phrase is only found in the JSON as it is written.
func (m *Message) Excerpt(sought phrase.Set, around int) (phrase.Excerpt, bool) {
	if !sought.In(m.Text) {
		return phrase.Excerpt{}, false
	}
	if excerpt, found := sought.Excerpt(m.Outline(), around); found {
		return excerpt, true
	}
	return sought.Excerpt(m.Text, around)
}
