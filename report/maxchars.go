package report

import (
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/wording"
)

// MaxChars is how much of each message a report shows: a number of characters, or one of these.
type MaxChars int

const (
	// UsualChars leaves prompts and answers whole, and cuts the rest.
	UsualChars MaxChars = 0
	// AllChars cuts nothing.
	AllChars MaxChars = -1
	// foldedChars is UsualChars for a form that folds, and so has room for more.
	foldedChars MaxChars = -2
)

const (
	lineChars     = 160    // what is usually left of a system prompt, reasoning, a result or a document
	toolCallChars = 1000   // the same of a tool call, which may be an edit
	foldChars     = 20_000 // the same of either, where it is folded
)

// of returns the most characters of a message in this role, or AllChars.
func (m MaxChars) of(role conversation.Role) MaxChars {
	switch {
	case m != UsualChars && m != foldedChars:
		return m
	case role == conversation.User, role == conversation.Assistant:
		return AllChars
	case m == foldedChars:
		return foldChars
	case role == conversation.ToolCall:
		return toolCallChars
	}
	return lineChars
}

// cut returns the start of a text, and whether any was left out.
func (m MaxChars) cut(text string) (string, bool) {
	if m == AllChars || len(text) <= int(m) {
		return text, false
	}
	left := int(m)
	for i := range text {
		if left == 0 {
			return text[:i], true
		}
		left--
	}
	return text, false
}

// shorten is cut, with an ellipsis in the place of what is left out.
func (m MaxChars) shorten(text string) string {
	start, isCut := m.cut(text)
	return start + wording.If(isCut, "…")
}
