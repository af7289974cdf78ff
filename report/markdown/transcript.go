package markdown

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Transcript draws a sub-agent's part as a quotation.
func (drawer) Transcript(p *document.Page, transcript document.Transcript) {
	for i, speech := range transcript {
		quote := quoteMarks(speech.Depth)
		paragraphs := speechParagraphs(speech)
		for j, paragraph := range paragraphs {
			for line := range strings.SplitSeq(paragraph, "\n") {
				p.Line(quote, line)
			}
			// The empty line ends the quotations that the next speech is outside of.
			depth := speech.Depth
			if j == len(paragraphs)-1 {
				depth = 0
				if i+1 < len(transcript) {
					depth = min(speech.Depth, transcript[i+1].Depth)
				}
			}
			p.Line(strings.TrimSpace(quoteMarks(depth)))
		}
	}
}

func quoteMarks(depth int) string { return strings.Repeat("> ", min(depth, document.MaxIndent)) }

func speechParagraphs(speech document.Speech) []string {
	margin := []string{speech.Size, speech.Note, speech.Cost}
	for _, problem := range speech.Problems {
		margin = append(margin, problem.Text)
	}
	aside := escape(termtext.JoinPresent(wording.Dot, margin...))
	if aside != "" {
		aside = "*(" + aside + ")*"
	}
	speaker := "**" + escape(strings.TrimSpace(speech.Speaker.Text)) + "**"
	if speech.IsResult() {
		speaker = ""
	}
	line := wording.If(speech.Line != "", codeSpan(speech.Line))
	paragraphs := []string{termtext.JoinPresent(" ", speaker, escape(speech.Lead), line, aside)}
	for _, block := range speech.Blocks {
		if block.Kind == conversation.Prose {
			paragraphs = append(paragraphs, prose(block.Text))
		} else {
			paragraphs = append(paragraphs, fenced(block))
		}
	}
	return paragraphs
}

// prose keeps the lines of a text, and lets nothing in it be markup.
func prose(text string) string {
	const lineBreak = "  "
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escapeLine(line)
		if i > 0 && lines[i] != "" && lines[i-1] != "" {
			lines[i-1] += lineBreak
		}
	}
	return strings.Join(lines, "\n")
}

func fenced(block conversation.Block) string {
	const shortestFence = 3
	fence := backticksAround(block.Text, shortestFence)
	language := block.Language
	if strings.Trim(language, "abcdefghijklmnopqrstuvwxyz0123456789+#") != "" {
		language = ""
	}
	return fence + language + "\n" + block.Text + "\n" + fence
}

func codeSpan(text string) string {
	marks := backticksAround(text, 1)
	if len(marks) > 1 {
		text = " " + text + " "
	}
	return marks + text + marks
}

// backticksAround returns more backticks than a text has in a row, so that it cannot end them.
func backticksAround(text string, least int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
