package document

import (
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Block is a piece of a document. Unless its type says otherwise, its text has been
// made safe for a terminal; a form still escapes whatever has a meaning in that form.
type Block interface {
	draw(*Page, Drawer)
}

// Heading begins a section, which lasts until the next heading of its level or less.
type Heading struct {
	Level int // from 1
	Title termtext.Badge
}

// Paragraph is a sentence or a few, in one tone.
type Paragraph termtext.Badge

// Gap sets two blocks apart, in a form that does not set all of them apart.
type Gap struct{}

// Divider stands between two long sections, in a form whose headings do not stand out.
type Divider struct{}

// Summary is a few lines of totals, the chief one first. A Breakdown repeats them.
type Summary []string

// Facts is a list of labelled values. One with no text is left out, and one with no
// label continues the one above.
type Facts []wording.Fact

// Notes say what the figures above them rest on. Their text is raw.
type Notes struct {
	Legend string // explains short column titles, in a form that uses them
	Texts  []string
}

// Histogram is a chart with a bar for each bin.
type Histogram struct{ chart.Histogram }

// Plot is a chart of a series of values.
type Plot struct{ chart.Plot }

// Stack is a chart of a context, call by call.
type Stack struct{ chart.Stack }

func (b Heading) draw(p *Page, d Drawer)   { d.Heading(p, b) }
func (b Paragraph) draw(p *Page, d Drawer) { d.Paragraph(p, b) }
func (Gap) draw(p *Page, d Drawer)         { d.Gap(p) }
func (Divider) draw(p *Page, d Drawer)     { d.Divider(p) }
func (b Summary) draw(p *Page, d Drawer)   { d.Summary(p, b) }
func (b Facts) draw(p *Page, d Drawer)     { d.Facts(p, b) }
func (b Notes) draw(p *Page, d Drawer)     { d.Notes(p, b) }
func (b Table) draw(p *Page, d Drawer)     { d.Table(p, b) }
func (b Breakdown) draw(p *Page, d Drawer) { d.Breakdown(p, b) }
func (b Checklist) draw(p *Page, d Drawer) { d.Checklist(p, b) }
func (b Tree) draw(p *Page, d Drawer)      { d.Tree(p, b) }
func (b Histogram) draw(p *Page, d Drawer) { d.Histogram(p, b) }
func (b Plot) draw(p *Page, d Drawer)      { d.Plot(p, b) }
func (b Stack) draw(p *Page, d Drawer)     { d.Stack(p, b) }
