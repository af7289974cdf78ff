// Package markdown draws a document as Markdown, to be pasted into a ticket or a report.
package markdown

import (
	"io"
	"strings"

	"github.com/tracewalk/tracewalk/report/document"
)

// Write writes a document as Markdown.
func Write(w io.Writer, d document.Composer) error { return document.Write(w, drawer{}, d.Compose) }

type drawer struct{}

func (drawer) Medium() document.Medium { return document.Medium{Audience: document.Others} }

func (d drawer) Heading(p *document.Page, heading document.Heading) {
	p.Print(strings.Repeat("#", heading.Level), " ")
	d.Paragraph(p, document.Paragraph(heading.Title))
}

func (drawer) Paragraph(p *document.Page, paragraph document.Paragraph) {
	p.Line(escapeLine(paragraph.Text))
	p.Line()
}

// Gap draws nothing, since blocks bring their own empty lines.
func (drawer) Gap(*document.Page) {}

// Divider draws nothing, since headings stand out.
func (drawer) Divider(*document.Page) {}

// Summary draws nothing, so that a breakdown can be pasted as a bare table.
func (drawer) Summary(*document.Page, document.Summary) {}

// Histogram draws nothing, since Markdown has no charts.
func (drawer) Histogram(*document.Page, document.Histogram) {}

// Plot draws nothing, since Markdown has no charts.
func (drawer) Plot(*document.Page, document.Plot) {}

// Stack draws nothing either.
func (drawer) Stack(*document.Page, document.Stack) {}

func (drawer) Facts(p *document.Page, facts document.Facts) {
	for _, fact := range facts {
		switch {
		case fact.Text == "":
		case fact.Label == "":
			p.Line("  - ", escapeLine(fact.Text))
		default:
			p.Line("- **", strings.ToUpper(fact.Label[:1]), fact.Label[1:], ":** ", escape(fact.Text))
		}
	}
	p.Line()
}

// Notes leaves out the legend, since a breakdown has its long titles.
func (drawer) Notes(p *document.Page, notes document.Notes) {
	for _, note := range notes.Texts {
		p.Line()
		p.Line(escape(note))
	}
}
