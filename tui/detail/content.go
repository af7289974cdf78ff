package detail

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// lead adds the messages that are new at the span.
func (w *bodyWriter) lead() {
	w.messages(w.said.Input, "input")
	w.messages(w.said.Output, "output")
}

// history adds the messages that the span only carries.
func (w *bodyWriter) history() {
	if count := len(w.said.Earlier); count > 0 {
		w.heading(wording.Plural(count, "earlier message"))
		w.messages(w.said.Earlier, "input")
	}
	if count := len(w.said.Tools); count > 0 {
		w.heading(wording.Plural(count, "tool") + " offered")
		w.messages(w.said.Tools, "")
	}
}

// content adds what the fields that may show have beyond the span's messages, and counts
// the other fields. It has addTitle write the key above each run of messages.
func (w *bodyWriter) content(fields []conversation.Field, addTitle func(key string)) {
	all := len(fields)
	fields = slices.DeleteFunc(fields, w.visible.hides)
	w.hidden += all - len(fields)
	w.shown += len(fields)
	for _, section := range conversation.Sections(fields) {
		if messages := slices.DeleteFunc(section.Messages, w.said.Has); len(messages) > 0 {
			addTitle(shortKey(section.Key))
			w.messages(messages, "")
		}
	}
}

// messages adds each message under its role, unless it only continues the one before.
// Those that have no role go under untitled, if that is not "".
func (w *bodyWriter) messages(messages []*conversation.Message, untitled string) {
	for i, m := range messages {
		if w.full() {
			return
		}
		style := roleStyle(w.theme, m.Role)
		title := strings.TrimSpace(cmp.Or(m.Role.Label(), untitled) + " " + m.Subject())
		sameSpeaker := i > 0 && m.Role == messages[i-1].Role
		continues := sameSpeaker && m.Subject() == "" && m.Role != conversation.ToolResult
		if title != "" && !continues {
			w.paragraph("", margin, style.Bold(), title)
		}
		if m.Text != "" {
			bar := style.Render("│ ")
			w.paragraph(bar, bar, w.theme.Text, strings.Trim(m.Outline(), "\n"))
		}
	}
}

func roleStyle(t *theme.Theme, role conversation.Role) theme.Style {
	switch role {
	case conversation.User:
		return t.Accent
	case conversation.Assistant:
		return t.Kind(record.KindChat)
	case conversation.ToolCall, conversation.ToolResult:
		return t.Kind(record.KindTool)
	case conversation.Document:
		return t.Kind(record.KindRetrieval)
	}
	return t.Muted
}
