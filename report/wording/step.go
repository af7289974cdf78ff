package wording

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// The signs of the steps in a tree. Each takes one cell.
const (
	SignCall      = "✦"
	SignTool      = "⚙"
	SignRetrieval = "≡"
)

// StepSign is the sign of a kind that analysis.StepKind gives, or "" for a span that is no step.
func StepSign(kind record.Kind) string {
	switch kind {
	case record.KindChat:
		return SignCall
	case record.KindTool:
		return SignTool
	case record.KindRetrieval:
		return SignRetrieval
	default:
		return ""
	}
}

// PassingSpans counts the spans that a tree of steps leaves out.
func PassingSpans(count int) string {
	return Plural(count, "span") + " that only " + If(count == 1, "passes") + If(count != 1, "pass") + " work on"
}

// Gist is the start of a message as one safe line, long enough for any row. It is "" for nil.
func Gist(m *conversation.Message) string {
	const maxWidth = 300
	if m == nil {
		return ""
	}
	var line strings.Builder
	for word := range strings.FieldsSeq(m.Gist()) {
		if termtext.Width(line.String()) > maxWidth {
			break
		}
		line.WriteString(termtext.Clip(word, maxWidth) + " ")
	}
	return termtext.Truncate(strings.TrimSpace(line.String()), maxWidth)
}
