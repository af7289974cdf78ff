package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// The signs of a conversation. Each takes one cell in any terminal.
const (
	SignToolCall   = "→"
	SignToolResult = "←"
	SignOrigin     = "◆"
	SignCarried    = "◇"
)

// Speaker says whose an entry is: "user", "system", "retrieval" or the agent whose work it is.
func Speaker(e *conversation.Entry) termtext.Badge {
	switch {
	case e.IsSummary:
		return termtext.Badge{Text: "summary", Tone: termtext.Muted}
	case e.Role == conversation.User && e.Depth > 0:
		return termtext.Badge{Text: "task", Tone: termtext.Accent}
	case e.Role == conversation.User:
		return termtext.Badge{Text: "user", Tone: termtext.Accent}
	case e.Role == conversation.System:
		return termtext.Badge{Text: "system", Tone: termtext.Muted}
	case e.Role == conversation.Document && e.Agent == "" && e.Answers == conversation.None:
		return termtext.Badge{Text: "retrieval", Tone: termtext.Muted}
	}
	return termtext.Badge{Text: termtext.Clip(cmp.Or(e.Agent, "assistant"), NameWidth), Tone: termtext.Strong}
}

// Lead goes before a message's text to say what it is: "→ lookup_order". It is "" for plain
// speech. The tool's name and the document's source are given as the reader may see them.
func Lead(role conversation.Role, tool, source string) string {
	const sourceWidth = 72
	switch role {
	case conversation.Reasoning:
		return "thinks"
	case conversation.ToolCall:
		return termtext.JoinPresent(" ", SignToolCall, termtext.Clip(tool, NameWidth))
	case conversation.ToolResult:
		return termtext.JoinPresent(" ", SignToolResult, termtext.Clip(tool, NameWidth))
	case conversation.Document:
		return termtext.JoinPresent(" ", SignToolResult+" document", termtext.Clip(source, sourceWidth))
	}
	return ""
}

// ConversationName names a conversation by a safe form of its id: "Session 4f2a · 3 turns".
func ConversationName(c *conversation.Conversation, id string) string {
	switch {
	case c.OnlySpan != nil:
		return "Span " + id
	case len(c.Traces) > 1:
		return "Session " + id + Dot + Plural(len(c.Traces), "turn")
	case c.ID != c.Traces[0].ID():
		return "Session " + id
	}
	return "Trace " + id
}

// WhyNoMessages gives the usual reasons why a trace says nothing. It lacks its full stop.
const WhyNoMessages = "A redacted copy or a recording has no content, and most tools record it only if asked to"

// Size is the length of a text: "12 chars", "8.2k chars".
func Size(chars int) string { return Tokens(chars) + " char" + If(chars != 1, "s") }

// EntryNote says what is special about an entry, or is "".
func EntryNote(e *conversation.Entry) string {
	switch {
	case e.IsQueued:
		return "typed while the agent worked"
	case len(e.Revisions) > 0:
		return "changes slightly on " + Plural(len(e.Revisions), "later call") + ", first at line " + Count(e.Revisions[0].Line)
	}
	return ""
}

// ProblemBadges is RowBadges without what is only an outcome, such as "tool_calls".
func ProblemBadges(a *analysis.Analysis, span model.Span) []termtext.Badge {
	return slices.DeleteFunc(RowBadges(a, span), func(b termtext.Badge) bool { return b.Tone != termtext.Error && b.Tone != termtext.Warning })
}

// DiffTone is the tone of a line of a diff.
func DiffTone(line string) termtext.Tone {
	switch {
	case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "*** "):
		return termtext.Muted
	case strings.HasPrefix(line, "+"):
		return termtext.Good
	case strings.HasPrefix(line, "-"):
		return termtext.Error
	}
	return termtext.Plain
}

// MessageName says what kind of message this is: "the result of lookup_order". The tool's
// name is given apart, as the reader may see it.
func MessageName(role conversation.Role, tool, agent string) string {
	tool = termtext.Clip(tool, NameWidth)
	whose := "the model's"
	if agent != "" {
		whose = termtext.Clip(agent, NameWidth) + "'s"
	}
	switch role {
	case conversation.System:
		return "the system prompt" + If(agent != "", " of "+termtext.Clip(agent, NameWidth))
	case conversation.User:
		return "the user's message"
	case conversation.Reasoning:
		return whose + " reasoning"
	case conversation.ToolCall:
		return whose + " call of " + cmp.Or(tool, "a tool")
	case conversation.ToolResult:
		return "the result of " + cmp.Or(tool, "a tool")
	case conversation.Document:
		return "a document" + If(tool != "", " that "+tool+" found")
	case conversation.Definition:
		return "the description of " + cmp.Or(tool, "a tool")
	}
	return whose + " answer"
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

// NoContent answers a request for content that the input lacks.
const NoContent = "There is no content here. A redacted copy or a recording leaves it out."
