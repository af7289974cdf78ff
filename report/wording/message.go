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
)

// Speaker says whose an entry is: "user", "system", or the agent whose work it is.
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
	}
	return termtext.Badge{Text: termtext.Clip(cmp.Or(e.Agent, "assistant"), NameWidth), Tone: termtext.Strong}
}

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

// EndedStep returns the call or tool whose last entry this is. Its cost and problems belong beside it.
func EndedStep(c *conversation.Conversation, entry int) (model.Span, bool) {
	e := &c.Entries[entry]
	if c.EndsReply(entry) {
		return c.Calls[e.Call].Span, true
	}
	return e.Run, e.HasRun && e.Role == conversation.ToolResult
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

// OriginSentence says where a phrase first entered a run, given the MessageName of that place.
func OriginSentence(origin *conversation.Origin, place string) termtext.Badge {
	switch origin.Basis {
	case conversation.NotGiven:
		return termtext.Badge{Text: SignOrigin + " A model brought it in, with nothing in its input behind it: it first appears in " + place + ".", Tone: termtext.Warning}
	case conversation.NotSeenGiven:
		return termtext.Badge{
			Text: SignOrigin + " A model brought it in, with nothing in its recorded input behind it: it first appears in " + place +
				". Not all of that input is recorded as text.",
			Tone: termtext.Warning,
		}
	case conversation.FromHistory:
		return termtext.Badge{Text: SignOrigin + " It came with the history, in " + place + ". The call that wrote it is not in this input.", Tone: termtext.Strong}
	default:
		return termtext.Badge{Text: SignOrigin + " It first entered in " + place + ".", Tone: termtext.Strong}
	}
}
