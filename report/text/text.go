// Package text draws a document as aligned text, for a terminal or a pipe.
package text

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

const (
	hangingIndent  = 2  // of a paragraph's later lines
	factLabelWidth = 11 // with the space after it
	narrowestWrap  = 20

	pipedDivider  = 80
	widestDivider = 100

	widestChart = 72
	plotHeight  = 5
	chartBins   = 8
)

// Write writes a document as text.
func Write(w io.Writer, style termtext.Style, d document.Composer) error {
	return document.Write(w, drawer{style}, d.Compose)
}

type drawer struct{ termtext.Style }

func (d drawer) Medium() document.Medium {
	return document.Medium{Audience: document.Owner, Width: d.Width}
}

// wrap breaks safe text to fit beside an indent, if the width is known.
func (d drawer) wrap(text string, indent int) []string {
	if d.Width == 0 {
		return strings.Split(text, "\n")
	}
	return termtext.Wrap(text, max(d.Width-indent, narrowestWrap))
}

// hang returns the indent of a paragraph's line, by its number.
func hang(line int) string { return termtext.Spaces(hangingIndent * min(line, 1)) }

func (d drawer) Heading(p *document.Page, heading document.Heading) {
	d.Paragraph(p, document.Paragraph(heading.Title))
}

func (d drawer) Paragraph(p *document.Page, paragraph document.Paragraph) {
	for i, line := range d.wrap(paragraph.Text, hangingIndent) {
		p.Line(hang(i), d.Paint(paragraph.Tone, line))
	}
}

func (drawer) Gap(p *document.Page) { p.Line() }

func (d drawer) Divider(p *document.Page) {
	width := min(cmp.Or(d.Width, pipedDivider), widestDivider)
	p.Line()
	p.Line(d.Paint(termtext.Muted, strings.Repeat("─", width)))
}

func (d drawer) Summary(p *document.Page, summary document.Summary) {
	tone := termtext.Strong
	for _, line := range summary {
		d.fill(p, tone, strings.SplitAfter(line, " · "))
		tone = termtext.Plain
	}
}

// fill writes pieces of text as a paragraph. It breaks a piece that no line can hold at its spaces,
// and never at a hyphen, so that a flag can be copied.
func (d drawer) fill(p *document.Page, tone termtext.Tone, pieces []string) {
	fits := func(text string) bool {
		return d.Width == 0 || termtext.Width(strings.TrimRight(text, " ")) <= d.Width-hangingIndent
	}
	lines := []string{""}
	for _, piece := range pieces {
		parts := []string{piece}
		if !fits(piece) {
			parts = strings.SplitAfter(piece, " ")
		}
		for _, part := range parts {
			if last := &lines[len(lines)-1]; *last == "" || fits(*last+part) {
				*last += part
			} else {
				lines = append(lines, part)
			}
		}
	}
	for i, line := range lines {
		p.Line(hang(i), d.Paint(tone, strings.TrimRight(line, " ·")))
	}
}

func (d drawer) Facts(p *document.Page, facts document.Facts) {
	const indent = "  "
	for _, fact := range facts {
		if fact.Text == "" {
			continue
		}
		label := fact.Label
		for _, line := range d.wrap(fact.Text, len(indent)+factLabelWidth) {
			p.Line(indent, d.Paint(termtext.Muted, termtext.Pad(label, factLabelWidth)), line)
			label = ""
		}
	}
}

func (d drawer) Notes(p *document.Page, notes document.Notes) {
	if notes.Legend != "" {
		d.fill(p, termtext.Muted, []string{termtext.Line(notes.Legend)})
	}
	for _, note := range notes.Texts {
		d.fill(p, termtext.Muted, []string{termtext.Line(note)})
	}
}

func (d drawer) Checklist(p *document.Page, list document.Checklist) {
	const indent = "    "
	for _, check := range list.Checks {
		p.Line(d.Paint(check.Outcome.Tone, check.Outcome.Text), "  ", d.Paint(termtext.Strong, termtext.Line(check.Subject)))
		p.Line(indent, termtext.Line(check.Finding))
		if len(check.Examples.Rows) > 0 {
			printLines(p, indent, d.narrower(indent).tableLines(check.Examples))
		}
	}
	p.Line()
	p.Line(list.Tally)
}

// ChartFrame is the room that charts have in text.
func ChartFrame(style termtext.Style) stats.Frame {
	return stats.Frame{Bins: chartBins, Points: drawer{style}.chartWidth() - chart.Margin, Zone: time.Local}
}

func (d drawer) chartWidth() int {
	if d.Width == 0 {
		return widestChart
	}
	return min(max(d.Width, 2*chart.Margin), widestChart)
}

func (d drawer) Histogram(p *document.Page, histogram document.Histogram) {
	d.chart(p, histogram.Draw(d.chartWidth()*2/3, d.Paint))
}

func (d drawer) Plot(p *document.Page, plot document.Plot) {
	d.chart(p, plot.Draw(d.chartWidth(), plotHeight, d.Paint))
}

func (d drawer) Stack(p *document.Page, stack document.Stack) {
	const height = 12
	d.chart(p, stack.Draw(d.chartWidth(), height, d.Paint))
}

func (d drawer) chart(p *document.Page, c chart.Chart) {
	if len(c.Lines) > 0 {
		p.Line()
		p.Line(d.Paint(termtext.Strong, c.Title))
		printLines(p, "", c.Lines)
	}
}

// narrower returns a drawer for the room beside an indent.
func (d drawer) narrower(indent string) drawer {
	d.Width = max(d.Width-len(indent), 0)
	return d
}

func printLines(p *document.Page, indent string, lines []string) {
	for _, line := range lines {
		p.Line(indent, line)
	}
}
