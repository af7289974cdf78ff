package privacy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Reveals reports whether the user asked for anything private, so that reports must read details.
func (p Policy) Reveals() bool { return p.Content || len(p.Keep) > 0 }

// revealed lists the attributes of a span and its events that the user asked for.
func (p Policy) revealed(detail record.Detail) []record.Attribute {
	return slices.DeleteFunc(EveryAttribute(detail), func(a record.Attribute) bool { return !p.Keeps(a.Key) })
}

// EveryAttribute returns a new list of the attributes of a span and of its events.
func EveryAttribute(detail record.Detail) []record.Attribute {
	all := slices.Clone(detail.Attributes)
	for _, event := range detail.Events {
		all = append(all, event.Attributes...)
	}
	return all
}

// RevealedValues is what the user asked for, by key. Of values that share a key, it has the first.
func (p Policy) RevealedValues(detail record.Detail) map[string]string {
	values := map[string]string{}
	for _, a := range slices.Backward(p.revealed(detail)) {
		values[a.Key] = a.Value
	}
	return values
}

// RevealedText is what the user asked for as safe text: messages by role, then the
// other values that are private or were asked for by name.
func (p Policy) RevealedText(detail record.Detail) (texts []string) {
	fields, rest := conversation.Split(p.revealed(detail))
	for _, section := range conversation.Sections(fields) {
		for _, m := range section.Messages {
			role := cmp.Or(m.Role.Label(), strings.TrimPrefix(section.Key, "gen_ai.tool.call."))
			speaker := termtext.JoinPresent(" ", role, m.Subject())
			texts = append(texts, termtext.Line(speaker)+": "+termtext.Lines(strings.TrimSpace(m.Outline())))
		}
	}
	byName := Policy{Keep: p.Keep}
	for _, a := range rest {
		if a.Class() >= field.UserID || byName.Keeps(a.Key) {
			texts = append(texts, termtext.Line(a.Key)+": "+termtext.Lines(a.Value))
		}
	}
	return texts
}
