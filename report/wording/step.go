package wording

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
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

// CacheBadge says that a call lost the cache, or else how much of its input came from there:
// "94% cached". Its text is "" if neither holds. Loss may be nil.
func CacheBadge(span model.Span, loss *contexts.Loss) termtext.Badge {
	own := span.Own()
	switch {
	case loss != nil:
		return termtext.Badge{Text: "cache lost", Tone: termtext.Warning}
	case own.CacheRead == 0:
		return termtext.Badge{}
	}
	// It is rounded down, so that only a whole hit is 100%.
	return termtext.Badge{Text: Count(own.CacheRead*100/max(own.Input, own.CacheRead)) + "% cached", Tone: termtext.Muted}
}

// Arguments returns the Gist of what each tool was asked.
func Arguments(runs map[model.Handle]conversation.ToolRun) map[model.Handle]string {
	arguments := make(map[model.Handle]string, len(runs))
	for handle, run := range runs {
		arguments[handle] = Gist(run.Call)
	}
	return arguments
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
