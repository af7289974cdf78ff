package detail

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	hiddenValue  = "(hidden)"
	messageWidth = 2000
)

// body is what had to be read again from the input, ready to draw.
type body struct {
	failure      string // the error's message
	content      string // whether there is any, and how to see it
	contentStyle theme.Style
	messages     []string // the content that shows
	found        int      // the messages' lines down to the first that the filter sought, or 0
	lines        []string // events and attributes
}

// viewer is what may be seen. Revealing a trace shows its content, but not its user ids.
type viewer struct {
	report.Privacy
	revealed bool
}

func (v viewer) Shown(a record.Attribute) (string, bool) {
	if value, ok := v.Privacy.Shown(a); ok {
		return value, true
	}
	if v.revealed {
		return a.Value, true
	}
	return "", false
}

// shortKey drops the wrapper that flat records put their attributes in.
func shortKey(key string) string { return strings.TrimPrefix(key, "attributes.") }

type bodyWriter struct {
	*sheet
	privacy       viewer
	hidden, shown int // fields of content
}

func newBody(s *sheet, span model.Span, detail record.Detail, err error, privacy viewer) *body {
	w := &bodyWriter{sheet: s, privacy: privacy}
	fields, rest := conversation.Split(detail.Attributes)
	w.content(fields, true)
	spoken, found := len(w.lines), w.found
	w.events(span, detail.Events)
	if rest = slices.DeleteFunc(rest, isSummarised); len(rest) > 0 {
		w.heading("attributes")
		w.attributes(rest)
	}
	if w.full() {
		w.lines = append(w.lines, margin+s.theme.Muted.Render("… the rest is too long to show"))
	}
	b := &body{messages: w.lines[:spoken], found: found, lines: w.lines[spoken:], contentStyle: s.theme.Muted}
	b.failure = report.ErrorMessage(span, detail, privacy.Shown, messageWidth)
	switch {
	case errors.Is(err, record.ErrSourceChanged):
		b.content, b.contentStyle = "source changed: the file no longer holds this span's details", s.theme.Warning
	case err != nil:
		b.content, b.contentStyle = "could not be read: "+err.Error(), s.theme.Warning
	case w.hidden == 1:
		b.content = "1 field hidden (c shows it)"
	case w.hidden > 0:
		b.content = report.Plural(w.hidden, "field") + " hidden (c shows them)"
	case spoken > 0:
	case w.shown > 0:
		b.content = report.Plural(w.shown, "field") + " shown below"
	case span.IsRecorded():
		b.content = "not recorded"
	}
	return b
}

// isSummarised reports whether an attribute only repeats the ids and times above it.
func isSummarised(a record.Attribute) bool {
	switch field.Lookup(a.Key).Meaning {
	case field.TraceID, field.SpanID, field.ParentID:
		return true
	}
	return a.Value == "" || a.Value == "null"
}

// content adds the fields that may show, as messages, and counts the others.
func (w *bodyWriter) content(fields []conversation.Field, headed bool) {
	all := len(fields)
	fields = slices.DeleteFunc(fields, func(f conversation.Field) bool { return !w.privacy.revealed && !w.privacy.Keeps(f.Key) })
	w.hidden, w.shown = w.hidden+all-len(fields), w.shown+len(fields)
	for _, section := range conversation.Read(fields) {
		if headed {
			w.heading(shortKey(section.Key))
		} else {
			w.hang("", "", w.theme.Muted, shortKey(section.Key))
		}
		var previous conversation.Message
		for _, m := range section.Messages {
			style := w.roleStyle(m.Role)
			if title := strings.TrimSpace(m.Role + " " + m.Subject); title != "" && (m.Role != previous.Role || m.Subject != "" || m.Role == conversation.ToolResult) {
				w.hang("", margin, style.Bold(), title)
			}
			if bar := style.Render("│ "); m.Text != "" {
				w.hang(bar, bar, w.theme.Text, strings.Trim(m.Text, "\n"))
			}
			previous = m
		}
	}
}

func (w *bodyWriter) roleStyle(role string) theme.Style {
	switch t := w.theme; role {
	case conversation.User:
		return t.Accent
	case conversation.Assistant:
		return t.Kind(record.KindChat)
	case conversation.ToolCall, conversation.ToolResult:
		return t.Kind(record.KindTool)
	case conversation.Document:
		return t.Kind(record.KindRetrieval)
	default:
		return t.Muted
	}
}

func (w *bodyWriter) attributes(attributes []record.Attribute) {
	keyWidth := 0
	for _, a := range attributes {
		if width := report.Width(report.Clip(shortKey(a.Key), w.width)); width <= w.width/2 {
			keyWidth = max(keyWidth, width)
		}
	}
	for _, a := range attributes {
		if value, ok := w.privacy.Shown(a); ok {
			w.pair(shortKey(a.Key), keyWidth, w.theme.Text, value)
		} else {
			w.hidden++
			w.pair(shortKey(a.Key), keyWidth, w.theme.Muted, hiddenValue)
		}
	}
}

func (w *bodyWriter) events(span model.Span, events []record.Event) {
	if len(events) > 0 {
		w.heading("events and logs")
	}
	for _, event := range events {
		when := report.Clock(event.Time)
		if start := span.Start(); start != 0 && event.Time >= start {
			when = "+" + cmp.Or(report.Duration(time.Duration(event.Time-start)), "0s")
		}
		name, ok := w.privacy.Shown(record.Attribute{Key: "message", Value: event.Name})
		if !ok {
			name = hiddenValue
		}
		w.hang(w.theme.Accent.Render("• "), margin, w.theme.Text, view.Dotted(when, name))

		inner := &bodyWriter{sheet: &sheet{theme: w.theme, width: max(w.width-len(margin), 1), sought: w.sought}, privacy: w.privacy}
		fields, rest := conversation.Split(event.Attributes)
		inner.attributes(slices.DeleteFunc(rest, isSummarised))
		inner.content(fields, false)
		w.hidden, w.shown = w.hidden+inner.hidden, w.shown+inner.shown
		for _, line := range inner.lines {
			w.lines = append(w.lines, margin+line)
		}
		if w.full() {
			return
		}
	}
}
