package text

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const (
	widestSpeaker  = 14
	subAgentGuide  = "│ "
	widestReadable = 120 // prose is hard to follow in longer lines
)

// transcriptDrawer draws the speakers, the text and the costs in three columns.
type transcriptDrawer struct {
	drawer
	speakerWidth, costWidth int // each with the gap beside it
}

func (d drawer) Transcript(p *document.Page, transcript document.Transcript) {
	t := transcriptDrawer{drawer: d}
	t.Width = min(d.Width, widestReadable)
	for _, speech := range transcript {
		t.speakerWidth = max(t.speakerWidth, min(termtext.Width(speech.Speaker.Text), widestSpeaker)+len(columnGap))
		if speech.Cost != "" {
			t.costWidth = max(t.costWidth, termtext.Width(speech.Cost)+len(columnGap))
		}
	}
	for i, speech := range transcript {
		if p.Failed() {
			return
		}
		if i > 0 && startsTurn(transcript[i-1], speech) {
			p.Line()
		}
		if i > 0 && hasSameSpeaker(transcript[i-1], speech) {
			speech.Speaker.Text = ""
		}
		t.speech(p, speech)
	}
}

func startsTurn(before, speech document.Speech) bool {
	isPrompt := speech.Role == conversation.User && speech.Depth == 0
	return isPrompt && before.Role != conversation.System && before.Role != conversation.User
}

// hasSameSpeaker reports whether a speech's speaker can be left out. The user's never is.
func hasSameSpeaker(before, speech document.Speech) bool {
	return speech.Speaker.Text == before.Speaker.Text && speech.Depth == before.Depth && speech.Role != conversation.User
}

func (t transcriptDrawer) speech(p *document.Page, speech document.Speech) {
	guides := strings.Repeat(subAgentGuide, min(speech.Depth, document.MaxIndent))
	taken := termtext.Width(guides) + t.speakerWidth + t.costWidth
	lines := t.speechLines(speech, taken)
	speaker := termtext.Truncate(speech.Speaker.Text, widestSpeaker)
	for i, line := range lines {
		start := t.Paint(termtext.Muted, guides) + t.Paint(speech.Speaker.Tone, speaker) + termtext.Spaces(t.speakerWidth-termtext.Width(speaker))
		cost := t.Paint(termtext.Muted, speech.Cost)
		switch {
		case speech.Cost == "":
		case t.Width > 0 && i == 0:
			line += termtext.Spaces(t.room(taken)-termtext.Width(line)+t.costWidth-termtext.Width(speech.Cost)) + cost
		case t.Width == 0 && i == len(lines)-1:
			line += columnGap + "(" + cost + ")"
		}
		p.Line(strings.TrimRight(start+line, " "))
		speaker = ""
	}
}

// room is the width of the text beside the other columns. The page must have a width.
func (t transcriptDrawer) room(taken int) int { return max(t.Width-taken, narrowestWrap) }

// speechLines returns at least one line, in colour.
func (t transcriptDrawer) speechLines(speech document.Speech, taken int) (lines []string) {
	size := ""
	if speech.Size != "" {
		size = "(" + speech.Size + ")"
	}
	add := func(tone termtext.Tone, text string) {
		for _, line := range t.wrap(text, taken) {
			lines = append(lines, t.Paint(tone, line))
		}
	}
	if speech.Lead != "" || len(speech.Blocks) == 0 {
		lines = append(lines, t.firstLine(speech, size, taken))
	}
	for i, block := range speech.Blocks {
		if i > 0 && speech.Role != conversation.ToolCall {
			lines = append(lines, "")
		}
		lines = append(lines, t.blockLines(block, taken)...)
	}
	if len(speech.Blocks) > 0 && size != "" {
		add(termtext.Muted, "… "+size)
	}
	if speech.Note != "" {
		add(termtext.Muted, speech.Note)
	}
	if lines[0] == "" && len(speech.Problems) > 0 {
		lines = lines[1:]
	}
	for _, problem := range speech.Problems {
		add(problem.Tone, problem.Text)
	}
	return lines
}

// firstLine has the lead and, of a message that is not in blocks, its text and size.
func (t transcriptDrawer) firstLine(speech document.Speech, size string, taken int) string {
	if len(speech.Blocks) > 0 {
		size = ""
	}
	lead := speech.Lead
	line := speech.Line
	if t.Width > 0 {
		room := t.room(taken)
		if size != "" {
			room -= termtext.Width(size) + len(columnGap)
		}
		lead = termtext.Truncate(lead, room)
		if lead != "" {
			room -= termtext.Width(lead) + len(columnGap)
		}
		line = termtext.Truncate(line, room)
	}
	tone := termtext.Muted
	if speech.Role == conversation.ToolCall {
		tone = termtext.Plain
	}
	return termtext.JoinPresent(columnGap, t.Paint(termtext.Accent, lead), t.Paint(tone, line), t.Paint(termtext.Muted, size))
}

func (t transcriptDrawer) blockLines(block conversation.Block, taken int) (lines []string) {
	if block.Kind == conversation.Prose {
		return t.wrap(block.Text, taken)
	}
	const indent = "  "
	for line := range strings.SplitSeq(block.Text, "\n") {
		tone := termtext.Plain
		if block.Kind == conversation.Diff {
			tone = wording.DiffTone(line)
		}
		parts := []string{line}
		if t.Width > 0 {
			parts = termtext.Break(line, t.room(taken)-len(indent))
		}
		for _, part := range parts {
			lines = append(lines, indent+t.Paint(tone, part))
		}
	}
	return lines
}
