package report

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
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
	excerptAround = 60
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

// speaker turns the entries of a conversation into speeches.
type speaker struct {
	maxChars  MaxChars
	showsText bool
	// name returns a name that came from content, such as a tool's, as far as the reader may see it.
	name func(string) string
	// sought are the phrases of a search. A message that is cut shows the place that has one.
	sought phrase.Set
}

func (s speaker) speech(e *conversation.Entry) document.Speech {
	speech := document.Speech{
		Role: e.Role, Speaker: wording.Speaker(e), Depth: e.Depth, SpanID: termtext.Line(e.Span.ID()),
		Lead: wording.Lead(e.Role, s.name(e.Tool), wording.If(s.showsText, e.Source)), Note: wording.EntryNote(e),
	}
	isCut := e.Text != ""
	if s.showsText {
		speech.Line, speech.Blocks, isCut = s.shape(&e.Message)
	}
	if isCut {
		speech.Size = wording.Size(e.Chars())
	}
	return speech
}

// shape returns a message's safe text, either on one line or in blocks.
func (s speaker) shape(m *conversation.Message) (line string, blocks []conversation.Block, isCut bool) {
	limit := s.maxChars.of(m.Role)
	if s.maxChars == UsualChars && limit == lineChars {
		line, isCut = s.line(m, lineChars)
		return line, nil, isCut
	}
	blocks = m.Blocks()
	isEdit := slices.ContainsFunc(blocks, func(b conversation.Block) bool { return b.Kind == conversation.Diff })
	isShort := len(m.Text) <= lineChars && (limit == AllChars || len(m.Text) <= int(limit)) && !strings.Contains(m.Gist(), "\n")
	switch {
	case m.Role == conversation.ToolCall && !isEdit && (s.maxChars == UsualChars || isShort):
		line, isCut = s.line(m, lineChars)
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
func (s speaker) line(m *conversation.Message, limit MaxChars) (line string, isCut bool) {
	gist := m.Gist()
	start, isCut := limit.cut(gist)
	if isCut {
		if excerpt, found := s.sought.Excerpt(gist, excerptAround); found {
			return termtext.Line(excerpt.String()), true
		}
		start += "…"
	}
	// The gist of a file that is written is only its name.
	isCut = isCut || m.Role == conversation.ToolCall && len(m.Text) > toolCallChars
	return termtext.Line(strings.Join(strings.Fields(start), " ")), isCut
}
