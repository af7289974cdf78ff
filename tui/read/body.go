package read

import (
	"context"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	// The short form of a prompt, an answer or an edit is about this many lines.
	promptLines = 10
	answerLines = 24
	editLines   = 12
	// previewBytes is the most text that is laid out to find those lines.
	previewBytes = 64 << 10
)

// body is the text of a message in its short or its whole form, ready to draw.
type body struct {
	lines   []string
	matches []int // the lines in which a phrase is lit, in order
	// hasWholeForm says that the short form leaves something out, whichever of the two this is.
	hasWholeForm bool
	// size is the whole message's, if this is one line of many.
	size string
}

// takesOneLine reports whether the short form of a role's messages is always one line.
func takesOneLine(role conversation.Role) bool {
	return role != conversation.User && role != conversation.Assistant && role != conversation.ToolCall
}

// bodyWriter lays out one message. It sanitises all the text that it is given.
type bodyWriter struct {
	ctx   context.Context
	theme *theme.Theme
	room  room
	*conversation.Entry
	lead   string     // painted; "" for plain speech
	sought phrase.Set // empty unless the message has one of them

	body
}

// paintLead says what kind of message this is. IsLit says that a search has found the name.
func paintLead(t *theme.Theme, e *conversation.Entry, tool string, isLit bool) string {
	lead := wording.Lead(e.Role, tool, "")
	if e.Source != "" { // the word "document" would take the room of its text
		lead = wording.SignToolResult + " " + termtext.Clip(e.Source, wording.NameWidth)
	}
	switch {
	case isLit:
		return t.Match.Render(lead)
	case e.Role == conversation.Reasoning:
		return t.Muted.Render(lead)
	case e.Role == conversation.Document:
		return t.Kind(record.KindRetrieval).Render(lead)
	case e.IsError:
		return t.Error.Render(lead)
	}
	return t.Kind(record.KindTool).Render(lead)
}

// layOut returns the short form, or the whole message if that is open and says more.
func (w bodyWriter) layOut(isOpen bool) *body {
	short := w
	short.writeShort()
	if !isOpen || !short.hasWholeForm {
		return &short.body
	}
	w.hasWholeForm = true
	w.writeWhole(&w.Message)
	return &w.body
}

func (w *bodyWriter) writeShort() {
	switch {
	case w.Text == "" && w.Role == conversation.ToolResult && w.HasRun && w.Run.Failed():
		// The line of its problem says all that there is.
	case takesOneLine(w.Role), w.IsSummary:
		w.writeLine()
	case w.Role == conversation.User:
		w.writePreview(promptLines)
	case w.Role == conversation.Assistant:
		w.writePreview(answerLines)
	case len(w.Text) <= previewBytes && conversation.HasDiff(w.Blocks()):
		w.writePreview(editLines)
	default:
		w.writeLine()
	}
}

// writeLine writes the start of the message on one line, or else the place that has a sought phrase.
func (w *bodyWriter) writeLine() {
	const (
		gap        = "  "
		longEnough = 400 // bytes, for a size to be worth its room
	)
	lead := w.lead
	if termtext.Width(lead) > 1 {
		lead += gap
	} else if lead != "" {
		lead += " "
	}
	room := w.room.first - termtext.Width(lead)
	gist := wording.Gist(&w.Message)
	w.hasWholeForm = termtext.Width(gist) > room || w.saysMoreThan(gist)
	if w.hasWholeForm && len(w.Text) > longEnough {
		w.size = wording.Size(w.Chars())
	}
	var b styledBuilder
	switch w.Role {
	case conversation.ToolCall:
		b.add(gist, plainInk)
	case conversation.Reasoning:
		b.addEmphasis(gist, mutedInk, mutedInk)
	default:
		b.add(gist, mutedInk)
	}
	text := b.finish(w.sought)
	visible, _ := text.cutToFit(room - len(gap+w.size))
	if !w.hasWholeForm || w.sought.In(visible.text) || !w.sought.In(w.Text) {
		w.addLine(lead, text)
		w.lines[0] = termtext.Truncate(w.lines[0], w.room.first)
		return
	}
	excerpt, _ := w.Excerpt(w.sought, view.ExcerptAround)
	w.size = ""
	w.matches = []int{0}
	w.lines = []string{lead + view.Excerpt(w.theme, excerpt, room)}
}

// saysMoreThan reports whether a gist loses the message's shape, or more than its punctuation and keys.
func (w *bodyWriter) saysMoreThan(gist string) bool {
	const punctuation = 60
	text := strings.TrimSpace(w.Text)
	return len(text) > len(gist)*3/2+punctuation || strings.Contains(text, "\n") || strings.Contains(text, `\n`)
}

// writePreview writes the whole message if it is not much longer than so many lines, and else
// its start. Of a prompt it also writes the end, which often has the question.
func (w *bodyWriter) writePreview(lines int) {
	const slack = 3 // it is not worth a fold to save these lines
	start := w.Message
	start.Text = strings.ToValidUTF8(start.Text[:min(len(start.Text), previewBytes)], "\ufffd")
	w.writeWhole(&start)
	isCut := len(w.Text) > previewBytes
	if !isCut && len(w.lines) <= lines+slack {
		return
	}
	tail := 0
	if w.Role == conversation.User && !isCut {
		tail = lines / 4
	}
	left := wording.Plural(len(w.lines)-lines, "more line")
	if isCut {
		left = wording.Size(w.Chars()) + " in all"
	}
	head := min(lines-tail, len(w.lines))
	w.hasWholeForm = true
	w.matches = slices.DeleteFunc(w.matches, func(line int) bool { return line >= head })
	w.lines = slices.Concat(w.lines[:head], []string{w.theme.Muted.Render("… " + left)}, w.lines[len(w.lines)-tail:])
}

func (w *bodyWriter) writeWhole(m *conversation.Message) {
	blocks := m.Blocks()
	// Escapes would hide the shape of a file or a log that JSON holds.
	if len(blocks) == 1 && blocks[0].Kind == conversation.JSON && strings.Contains(blocks[0].Text, `\n`) {
		blocks[0] = conversation.Block{Kind: conversation.Code, Text: m.Outline()}
	}
	if w.lead != "" {
		var subject styledBuilder
		if m.Role == conversation.ToolCall && len(blocks) > 1 { // the first is the name of a file
			subject.add("  "+termtext.Clip(blocks[0].Text, w.room.code), plainInk)
			blocks = blocks[1:]
		}
		if m.Score != "" {
			subject.add("  score "+termtext.Clip(m.Score, wording.NameWidth), mutedInk)
		}
		w.addLine(w.lead, subject.finish(w.sought))
	}
	for i, block := range blocks {
		if i > 0 {
			w.lines = append(w.lines, "")
		}
		w.writeBlock(block)
	}
}

func (w *bodyWriter) writeBlock(block conversation.Block) {
	base := plainInk
	if w.Role == conversation.Reasoning || w.IsMedia {
		base = mutedInk
	}
	rest := styleBlock(block, base, w.sought)
	for rest.text != "" && w.ctx.Err() == nil {
		var line styledText
		line, rest = rest.cutLine()
		isTable := strings.HasPrefix(line.text, "|")
		if block.Kind == conversation.Prose && !isTable {
			w.wrapProse(line)
		} else {
			w.wrapCode(line)
		}
	}
}

// wrapProse wraps a paragraph between words, with a list's item hanging from its marker.
func (w *bodyWriter) wrapProse(paragraph styledText) {
	indent := wording.If(w.lead != "", "  ")
	hanging := indent + termtext.Spaces(min(termtext.Width(listItem.FindString(paragraph.text)), w.room.first/2))
	for isFirst := true; isFirst || paragraph.text != ""; isFirst = false {
		var line styledText
		line, paragraph = paragraph.cutToFit(w.widthOr(w.room.prose) - len(indent))
		w.addLine(indent, line)
		indent = hanging
	}
}

// wrapCode keeps a line's spaces. What does not fit goes on under its indent, behind a broken bar.
func (w *bodyWriter) wrapCode(code styledText) {
	indent := len(code.text) - len(strings.TrimLeft(code.text, " "))
	further := w.theme.Faint.Render("┊ ") + termtext.Spaces(min(indent+2, w.room.first/2))
	bar := w.theme.Faint.Render("│ ")
	for isFirst := true; isFirst || code.text != ""; isFirst = false {
		var line styledText
		line, code = code.cutToFit(w.widthOr(w.room.code) - termtext.Width(bar))
		w.addLine(bar, line)
		bar = further
	}
}

// widthOr is the width of the next line. The first leaves room for the margin.
func (w *bodyWriter) widthOr(usual int) int {
	if len(w.lines) == 0 {
		return w.room.first
	}
	return usual
}

func (w *bodyWriter) addLine(prefix string, text styledText) {
	if slices.Contains(text.inks, matchInk) {
		w.matches = append(w.matches, len(w.lines))
	}
	w.lines = append(w.lines, prefix+text.paint(w.theme))
}
