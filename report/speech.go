package report

import (
	"strings"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// transcriber turns the entries of a conversation into speeches.
type transcriber struct {
	maxChars  MaxChars
	showsText bool
	// name returns a name that came from content, such as a tool's, as far as the reader may see it.
	name func(string) string
	// sought are the phrases of a search. A message that is cut shows the place that has one.
	sought phrase.Set
}

func (t transcriber) speech(e *conversation.Entry) document.Speech {
	speech := document.Speech{
		Role: e.Role, Speaker: wording.Speaker(e), Depth: e.Depth, SpanID: termtext.Line(e.Span.ID()),
		Lead: wording.Lead(e.Role, t.name(e.Tool), wording.If(t.showsText, e.Source)), Note: wording.EntryNote(e),
	}
	isCut := e.Text != ""
	if t.showsText {
		speech.Line, speech.Blocks, isCut = t.shape(&e.Message)
	}
	if isCut {
		speech.Size = wording.Size(e.Chars())
	}
	return speech
}

// shape returns a message's safe text, either on one line or in blocks.
func (t transcriber) shape(m *conversation.Message) (line string, blocks []conversation.Block, isCut bool) {
	limit := t.maxChars.of(m.Role)
	if t.maxChars == UsualChars && limit == lineChars {
		line, isCut = t.line(m, lineChars)
		return line, nil, isCut
	}
	blocks = m.Blocks()
	isWithinLimit := limit == AllChars || len(m.Text) <= int(limit)
	isShort := len(m.Text) <= lineChars && isWithinLimit && !strings.Contains(m.Gist(), "\n")
	takesOneLine := t.maxChars == UsualChars || isShort
	switch {
	case m.Role == conversation.ToolCall && takesOneLine && !conversation.HasDiff(blocks):
		line, isCut = t.line(m, lineChars)
		return line, nil, isCut
	case m.Role == conversation.ToolCall && len(blocks) > 1: // the first is the name of a file
		line = termtext.Line(blocks[0].Text)
		blocks = blocks[1:]
	}
	for i := range blocks {
		text, cut := limit.cut(blocks[i].Text)
		blocks[i].Text = termtext.Lines(text)
		blocks[i].Language = termtext.Line(blocks[i].Language)
		if limit != AllChars {
			limit -= MaxChars(len([]rune(text)))
		}
		if cut || limit == 0 && i+1 < len(blocks) {
			return line, blocks[:i+1], true
		}
	}
	return line, blocks, false
}

// line returns the start of a message on one line, or else the place that has a sought phrase.
func (t transcriber) line(m *conversation.Message, limit MaxChars) (line string, isCut bool) {
	gist := m.Gist()
	start, isCut := limit.cut(gist)
	if isCut {
		if excerpt, found := t.sought.Excerpt(gist, excerptAround); found {
			return termtext.Line(excerpt.String()), true
		}
		start += "…"
	}
	// The gist of a file that is written is only its name.
	isCut = isCut || m.Role == conversation.ToolCall && len(m.Text) > toolCallChars
	return termtext.Flatten(start), isCut
}

func newTranscriber(policy privacy.Policy, maxChars MaxChars, sought []string) transcriber {
	return transcriber{maxChars: maxChars, showsText: policy.Content, name: policy.Mask().Text, sought: phrase.NewSet(sought...)}
}
