package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// entriesBySpan has, by a span's position, the messages that first appeared at it. A tool has its
// own call, so that its arguments stand above its result.
type entriesBySpan map[int][]*conversation.Entry

func readEntriesBySpan(p *document.Page, trace model.Trace) entriesBySpan {
	c := conversation.ReadFrom(trace, func(span model.Span) record.Detail {
		detail, err := p.Detail(span)
		p.FailAtEnd(err)
		return detail
	})
	said := entriesBySpan{}
	for i := range c.Entries {
		e := &c.Entries[i]
		span := e.Span
		if e.HasRun && e.Role != conversation.Document {
			span = e.Run
		}
		if e.Text != "" {
			said[span.Position()] = append(said[span.Position()], e)
		}
	}
	return said
}

// texts returns what a span adds to the conversation, and then its other private values.
func (said entriesBySpan) texts(t transcriber, span model.Span, detail record.Detail) (texts []string) {
	entries := said[span.Position()]
	for _, e := range entries {
		speech := t.speech(e)
		parts := []string{speech.Line}
		for _, block := range speech.Blocks {
			parts = append(parts, block.Text)
		}
		text := termtext.JoinPresent("\n", parts...)
		if speech.Size != "" {
			text += " (" + speech.Size + ")"
		}
		texts = append(texts, entryTitle(e, span)+": "+cmp.Or(text, "none"))
	}
	fields, rest := conversation.Split(privacy.EveryAttribute(detail))
	if len(entries) > 0 || analysis.IsStep(span) {
		fields = slices.DeleteFunc(fields, conversation.Field.IsExchanged)
	}
	for _, section := range conversation.Sections(fields) {
		for _, m := range section.Messages {
			if m.Role == "" { // one with a role is a copy of a message in the conversation
				texts = append(texts, termtext.Line(section.Key)+": "+t.value(m))
			}
		}
	}
	for _, a := range rest {
		if a.Class() >= field.UserID {
			texts = append(texts, termtext.Line(a.Key)+": "+termtext.Lines(a.Value))
		}
	}
	return texts
}

func entryTitle(e *conversation.Entry, span model.Span) string {
	switch {
	case e.IsSummary:
		return "summary"
	case e.Role == conversation.ToolCall && span.IsTool():
		return "arguments"
	case e.Role == conversation.ToolResult && span.IsTool():
		return "result"
	case e.Role == conversation.Document:
		return strings.TrimSpace("document " + termtext.Clip(e.Source, document.MaxLabelWidth))
	}
	return termtext.JoinPresent(" ", e.Role.Label(), termtext.Clip(e.Tool, wording.NameWidth))
}

// value returns content that is no message as safe text. It is cut as a tool's result is.
func (t transcriber) value(m *conversation.Message) string {
	if t.maxChars != UsualChars {
		return termtext.Lines(t.maxChars.shorten(m.Outline()))
	}
	line, _ := t.line(m, lineChars)
	return line
}
