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
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	hiddenValue   = "(hidden)"
	maxErrorWidth = 2000
)

// body is the part of the pane that had to be read again from the input, ready to draw.
type body struct {
	errorMessage  string
	contentStatus string // whether there is content, and how to see it
	contentStyle  theme.Style
	showsComments bool // of scores

	lead           []string // the lines of the messages that are new at the span
	rest           []string // the lines of other content, events and attributes
	firstHighlight int      // the first line of content with a highlight, counted from 1 through both, or 0
}

// visibility is what may be seen of a span. Revealing a trace shows its content, but
// not its user ids, for which the policy still gives a stand-in.
type visibility struct {
	policy   privacy.Policy
	revealed bool
}

// value returns the text to show for an attribute, or false if it is hidden.
func (v visibility) value(attribute record.Attribute) (string, bool) {
	if value, ok := v.policy.Shown(attribute); ok {
		return value, true
	}
	if v.revealed {
		return attribute.Value, true
	}
	return "", false
}

func (v visibility) hides(content conversation.Field) bool {
	return !v.revealed && !v.policy.Keeps(content.Key)
}

// bodyWriter writes a body, and counts the fields that it hid and showed.
type bodyWriter struct {
	*writer
	visible visibility
	said    *conversation.SpanMessages // empty unless all content shows
	hidden  int                        // attributes and fields of content
	shown   int                        // fields of content
}

// newBody lays out a span's details. ReadErr is the error from reading them, if any.
func newBody(lines *writer, span model.Span, run conversation.ToolRun, detail record.Detail, readErr error, visible visibility) *body {
	w := &bodyWriter{writer: lines, visible: visible, said: &conversation.SpanMessages{}}
	showsContent := visible.revealed || visible.policy.Content
	if showsContent {
		w.said = conversation.MessagesOf(span, detail, run)
	}
	b := &body{errorMessage: wording.ErrorMessage(span, detail, visible.value, maxErrorWidth)}
	b.showsComments = showsContent

	w.lead()
	leadEnd := len(w.lines)
	w.history()
	content, attributes := conversation.Split(detail.Attributes)
	w.content(content, w.heading)
	b.firstHighlight = w.firstHighlight

	w.events(span, detail.Events)
	attributes = slices.DeleteFunc(attributes, addsNothing)
	if len(attributes) > 0 {
		w.heading("attributes")
		w.attributes(attributes)
	}
	if w.full() {
		w.lines = append(w.lines, margin+w.theme.Muted.Render("… the rest is too long to show"))
	}
	b.lead = w.lines[:leadEnd]
	b.rest = w.lines[leadEnd:]

	b.contentStatus = w.contentStatus(span, readErr, leadEnd > 0)
	b.contentStyle = w.theme.Muted
	if readErr != nil {
		b.contentStyle = w.theme.Warning
	}
	return b
}

// contentStatus says where a span's content is, or why it does not show.
func (w *bodyWriter) contentStatus(span model.Span, readErr error, hasMessages bool) string {
	switch {
	case errors.Is(readErr, record.ErrSourceChanged):
		return "source changed: the file no longer holds this span's details"
	case readErr != nil:
		return "could not be read: " + readErr.Error()
	case w.hidden == 1:
		return "1 field hidden (c shows it)"
	case w.hidden > 0:
		return wording.Plural(w.hidden, "field") + " hidden (c shows them)"
	case hasMessages:
		return "" // they stand above
	case w.shown > 0:
		return wording.Plural(w.shown, "field") + " shown below"
	case span.IsRecorded():
		return "not recorded"
	}
	return ""
}

// addsNothing reports whether an attribute is empty, or only repeats one of the span's ids.
func addsNothing(attribute record.Attribute) bool {
	switch field.Lookup(attribute.Key).Meaning {
	case field.TraceID, field.SpanID, field.ParentID:
		return true
	}
	return attribute.Value == "" || attribute.Value == "null"
}

// shortKey drops the wrapper that flat records put their attributes in.
func shortKey(key string) string { return strings.TrimPrefix(key, "attributes.") }

// attributes lines the values up after the longest key that takes at most half the width.
func (w *bodyWriter) attributes(attributes []record.Attribute) {
	keyWidth := 0
	for _, attribute := range attributes {
		width := termtext.Width(termtext.Clip(shortKey(attribute.Key), w.width))
		if width <= w.width/2 {
			keyWidth = max(keyWidth, width)
		}
	}
	for _, attribute := range attributes {
		if value, ok := w.visible.value(attribute); ok {
			w.keyValue(shortKey(attribute.Key), keyWidth, w.theme.Text, value)
		} else {
			w.hidden++
			w.keyValue(shortKey(attribute.Key), keyWidth, w.theme.Muted, hiddenValue)
		}
	}
}

func (w *bodyWriter) events(span model.Span, events []record.Event) {
	if len(events) > 0 {
		w.heading("events and logs")
	}
	for _, event := range events {
		w.event(span, event)
		if w.full() {
			return
		}
	}
}

// event adds an event's time and name, with its attributes and content indented below.
func (w *bodyWriter) event(span model.Span, event record.Event) {
	// The name of a log line is its text, so it is as private as a message.
	name, ok := w.visible.value(record.Attribute{Key: "message", Value: event.Name})
	if !ok {
		name = hiddenValue
	}
	w.paragraph(w.theme.Accent.Render("• "), margin, w.theme.Text, view.Dotted(eventTime(span, event), name))

	inner := &bodyWriter{writer: w.indented(), visible: w.visible, said: w.said}
	content, attributes := conversation.Split(event.Attributes)
	inner.attributes(slices.DeleteFunc(attributes, addsNothing))
	inner.content(content, func(key string) { inner.paragraph("", "", w.theme.Muted, key) })
	w.hidden += inner.hidden
	w.shown += inner.shown
	for _, line := range inner.lines {
		w.lines = append(w.lines, margin+line)
	}
}

// eventTime is how long after the span's start an event came, or else the time of day.
func eventTime(span model.Span, event record.Event) string {
	start := span.Start()
	if start == 0 || event.Time < start {
		return wording.Clock(event.Time)
	}
	return "+" + cmp.Or(wording.Duration(time.Duration(event.Time-start)), "0s")
}
