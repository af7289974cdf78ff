package report

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Reveals reports whether the user asked for anything private, so that reports must read details.
func (p Privacy) Reveals() bool { return p.Content || len(p.Keep) > 0 }

// revealed lists the attributes of a span and its events that the user asked for.
func (p Privacy) revealed(detail record.Detail) []record.Attribute {
	return slices.DeleteFunc(everyAttribute(detail), func(a record.Attribute) bool { return !p.Keeps(a.Key) })
}

func everyAttribute(detail record.Detail) []record.Attribute {
	all := slices.Clone(detail.Attributes)
	for _, event := range detail.Events {
		all = append(all, event.Attributes...)
	}
	return all
}

// revealedJSON is revealed as an object. Of values that share a key, it has the first.
func (p Privacy) revealedJSON(detail record.Detail) map[string]string {
	values := map[string]string{}
	for _, a := range slices.Backward(p.revealed(detail)) {
		values[a.Key] = a.Value
	}
	return values
}

// revealedText is what the user asked for as safe text: messages by role, then the
// other values that are private or were asked for by name.
func (p Privacy) revealedText(detail record.Detail) (texts []string) {
	fields, rest := conversation.Split(p.revealed(detail))
	for _, section := range conversation.Read(fields) {
		for _, m := range section.Messages {
			if m.Role == "" {
				m.Role = strings.TrimPrefix(section.Key, "gen_ai.tool.call.")
			}
			texts = append(texts, Line(JoinPresent(" ", m.Role, m.Subject))+": "+Lines(strings.TrimSpace(m.Text)))
		}
	}
	for _, a := range rest {
		if a.Class() >= field.UserID || (Privacy{Keep: p.Keep}).Keeps(a.Key) {
			texts = append(texts, Line(a.Key)+": "+Lines(a.Value))
		}
	}
	return texts
}

// ErrorMessage returns what a failed span said beyond its error type, in at most width
// cells. Allow is a Privacy's Shown or PassedOn.
func ErrorMessage(span model.Span, detail record.Detail, allow func(record.Attribute) (string, bool), width int) string {
	if !span.Failed() {
		return ""
	}
	attributes := everyAttribute(detail)
	for _, meaning := range []field.Meaning{field.ErrorMessage, field.Error, field.Message} {
		for _, a := range attributes {
			// Formats whose tags are all text mark a failure with "true".
			if field.Lookup(a.Key).Meaning != meaning || a.Type != field.Text || a.Value == "true" {
				continue
			}
			if text, ok := allow(a); ok && text != "" {
				text = strings.TrimSpace(text)
				return when(text != span.ErrorType(), Clip(text, width))
			}
		}
	}
	return ""
}

// allow returns a value as far as the form of output lets it through.
func (out Output) allow(a record.Attribute) (string, bool) {
	if out.Form == Text {
		return out.Privacy.Shown(a)
	}
	return out.Privacy.PassedOn(a)
}

// label is Label where a title may show, and else the span's name.
func (out Output) label(span model.Span, width int) string {
	if out.Form == Text {
		return Label(span, width)
	}
	return Clip(span.Name(), width)
}
