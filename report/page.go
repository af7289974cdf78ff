package report

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// page writes a report. It keeps its first error, so that a long report can stop when
// its reader has gone.
type page struct {
	Output
	buffer *bufio.Writer
	err    error

	details *model.DetailReader
	unread  error   // the first failure to read details
	parts   []*page // one for each core

	// Room that is used again.
	scratch []byte
	rows    []treeRow
}

func newPage(out Output) *page { return newPageOfSize(out, outputBuffer) }

func newPageOfSize(out Output, buffered int) *page {
	p := &page{Output: out, buffer: bufio.NewWriterSize(out.Writer, buffered)}
	p.Writer = p.buffer
	return p
}

func (p *page) put(parts ...string) {
	for _, part := range parts {
		_, err := p.buffer.WriteString(part)
		p.fail(err)
	}
}

func (p *page) write(text []byte) {
	_, err := p.buffer.Write(text)
	p.fail(err)
}

func (p *page) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *page) line(parts ...string) {
	p.put(parts...)
	p.put("\n")
}

func (p *page) flush() error { return cmp.Or(p.err, p.buffer.Flush()) }

// detail reads the details of a span. All of a page's spans are of one snapshot.
func (p *page) detail(span model.Span) (record.Detail, error) {
	if p.details == nil {
		p.details = span.Trace().Snapshot().NewDetailReader()
	}
	detail, err := p.details.Read(span)
	p.unread = cmp.Or(p.unread, err)
	return detail, err
}

// revealedText is the content of a span that the user asked for.
func (p *page) revealedText(span model.Span) []string {
	detail, _ := p.detail(span)
	return p.Privacy.RevealedText(detail)
}

// wrapped breaks safe text to fit beside an indent, if the width is known.
func (p *page) wrapped(text string, indent int) []string {
	const narrowest = 20
	if p.Style.Width == 0 {
		return strings.Split(text, "\n")
	}
	return termtext.Wrap(text, max(p.Style.Width-indent, narrowest))
}

// paragraph writes a sentence. In plain text, later lines hang under its first word.
func (p *page) paragraph(sentence termtext.Badge) {
	if p.Form == Markdown {
		p.line(markdownItem(sentence.Text), "\n")
		return
	}
	for i, line := range p.wrapped(sentence.Text, 2) {
		p.line(termtext.Spaces(2*min(i, 1)), p.Style.Paint(sentence.Tone, line))
	}
}

// heading begins a part of the page, at a Markdown level.
func (p *page) heading(level int, title termtext.Badge) {
	if p.Form == Markdown {
		p.put(strings.Repeat("#", level), " ")
	}
	p.paragraph(title)
}

// gap sets two parts apart. In Markdown each part ends with its own empty line.
func (p *page) gap() {
	if p.Form != Markdown {
		p.line()
	}
}

func (p *page) table(t *Table) {
	if p.fail(t.Write(p.Output)); p.Form == Markdown {
		p.line()
	}
}

// fact is a labelled line of safe text. One with no label continues the one above.
type fact struct{ label, text string }

const factIndent = 13

// facts writes a list, leaving out the facts that have no text.
func (p *page) facts(facts ...fact) {
	for _, f := range facts {
		switch {
		case f.text == "":
		case p.Form == Markdown && f.label == "":
			p.line("  - ", markdownItem(f.text))
		case p.Form == Markdown:
			p.line("- **", strings.ToUpper(f.label[:1]), f.label[1:], ":** ", markdownText(f.text))
		default:
			for _, line := range p.wrapped(f.text, factIndent) {
				p.line("  ", p.Style.Paint(termtext.Muted, termtext.Pad(f.label, factIndent-2)), line)
				f.label = ""
			}
		}
	}
	if p.Form == Markdown {
		p.line()
	}
}
