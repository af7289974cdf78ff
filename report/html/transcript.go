package html

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const (
	// previewWidth is how much of a folded message shows.
	previewWidth = 90
	// longestOpen is the length past which even a prompt or an answer is folded, unless it is the last.
	longestOpen = 3000
)

// message is a speech, with the sub-agent's part that folds under it.
type message struct {
	document.Speech
	IsSpoken bool // a user's or a model's own words, as opposed to the work between them
	// Preview stands for the text while it is folded. It is "" if the text is not folded.
	Preview  string
	Passages []passage
	SubAgent []*message
}

// passage is prose, code, or the lines of a diff.
type passage struct {
	Prose, Code string
	Diff        []termtext.Badge
}

func (drawer) Transcript(p *document.Page, transcript document.Transcript) {
	var top message
	ancestors := []*message{&top} // by depth, the message that the next one may be under
	for i, speech := range transcript {
		depth := min(speech.Depth, len(ancestors)-1, document.MaxIndent)
		m := newMessage(speech, i == len(transcript)-1)
		parent := ancestors[depth]
		parent.SubAgent = append(parent.SubAgent, m)
		ancestors = append(ancestors[:depth+1], m)
	}
	draw(p, "transcript", top.SubAgent)
}

func newMessage(speech document.Speech, isLast bool) *message {
	m := &message{Speech: speech, IsSpoken: speech.Role == conversation.User || speech.Role == conversation.Assistant}
	if speech.IsResult() {
		m.Speaker.Text = ""
	}
	var whole strings.Builder
	for _, block := range speech.Blocks {
		whole.WriteString(block.Text + " ")
		m.Passages = append(m.Passages, newPassage(block))
	}
	isLastWord := isLast && m.IsSpoken
	isWorthOpening := m.IsSpoken || conversation.HasDiff(speech.Blocks)
	if isLastWord || isWorthOpening && whole.Len() <= longestOpen {
		return m
	}
	oneLine := termtext.Flatten(whole.String())
	if termtext.Width(oneLine) <= previewWidth && m.Line == "" {
		m.Line = oneLine
		m.Passages = nil
	} else {
		m.Preview = termtext.Truncate(oneLine, previewWidth)
	}
	return m
}

func newPassage(block conversation.Block) (p passage) {
	switch block.Kind {
	case conversation.Prose:
		p.Prose = block.Text
	case conversation.Diff:
		for line := range strings.SplitSeq(block.Text, "\n") {
			p.Diff = append(p.Diff, termtext.Badge{Text: line, Tone: wording.DiffTone(line)})
		}
	default:
		p.Code = block.Text
	}
	return p
}
