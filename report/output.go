package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strings"
)

// Output is where and how a command writes its result.
type Output struct {
	io.Writer
	Form    Form
	Style   Style
	Privacy Privacy
}

const outputBuffer = 64 << 10

// page writes plain text or Markdown. It keeps its first error, so that a long
// report can stop when its reader has gone.
type page struct {
	Output
	buffer *bufio.Writer
	err    error
}

func newPage(out Output) *page {
	p := &page{Output: out, buffer: bufio.NewWriterSize(out.Writer, outputBuffer)}
	p.Writer = p.buffer
	return p
}

func (p *page) put(parts ...string) {
	for _, part := range parts {
		_, p.err = p.buffer.WriteString(part) // the buffer repeats its first error
	}
}

func (p *page) line(parts ...string) {
	p.put(parts...)
	p.put("\n")
}

func (p *page) flush() error { return p.buffer.Flush() }

// wrapped breaks safe text to fit beside an indent, if the width is known.
func (p *page) wrapped(text string, indent int) []string {
	const narrowest = 20
	if p.Style.Width == 0 {
		return strings.Split(text, "\n")
	}
	return Wrap(text, max(p.Style.Width-indent, narrowest))
}

// paragraph writes a sentence. In plain text, later lines hang under its first word.
func (p *page) paragraph(sentence Badge) {
	if p.Form == Markdown {
		p.line(markdownItem(sentence.Text), "\n")
		return
	}
	for i, line := range p.wrapped(sentence.Text, 2) {
		p.line(spaces(2*min(i, 1)), p.Style.Paint(sentence.Tone, line))
	}
}

// heading begins a part of the page, at a Markdown level.
func (p *page) heading(level int, title Badge) {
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
	if p.err = t.Write(p.buffer, p.Form, p.Style); p.Form == Markdown {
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
			p.line("- **", strings.ToUpper(f.label[:1]), f.label[1:], ":** ", MarkdownText(f.text))
		default:
			for _, line := range p.wrapped(f.text, factIndent) {
				p.line("  ", p.Style.Paint(Muted, Pad(f.label, factIndent-2)), line)
				f.label = ""
			}
		}
	}
	if p.Form == Markdown {
		p.line()
	}
}

// jsonStream writes a document whose lists are too long to hold, an item a line.
type jsonStream struct {
	*page
	encode  func(any) error
	scratch *bytes.Buffer
	first   bool
}

func newJSONStream(out Output) *jsonStream {
	scratch := new(bytes.Buffer)
	return &jsonStream{page: newPage(out), encode: newJSONEncoder(scratch).Encode, scratch: scratch, first: true}
}

// item writes value as the next item of the open list.
func (s *jsonStream) item(value any) { s.write(value, "\n") }

// open writes an object as the next item, up to the start of its last member: a list.
func (s *jsonStream) open(object any, list string) {
	s.write(object, "}\n")
	s.put(`,"`, list, `":[`)
	s.first = true
}

// close ends the innermost list and its object.
func (s *jsonStream) close() {
	s.put("\n]}")
	s.first = false
}

func (s *jsonStream) write(value any, trimmed string) {
	if !s.first {
		s.put(",")
	}
	if s.first = false; s.scratch.Len() > 0 {
		s.put("\n")
	}
	s.scratch.Reset()
	if s.err = s.encode(value); s.err == nil {
		_, s.err = s.buffer.Write(bytes.TrimSuffix(s.scratch.Bytes(), []byte(trimmed)))
	}
}

// end closes the document.
func (s *jsonStream) end() error {
	if s.err != nil {
		return s.err
	}
	s.close()
	s.line()
	return s.flush()
}

// csvStream writes rows that a spreadsheet will take as text and numbers only.
type csvStream struct{ writer *csv.Writer }

func newCSVStream(w io.Writer) csvStream { return csvStream{csv.NewWriter(w)} }

func (s csvStream) row(cells ...string) error {
	for i, cell := range cells {
		cells[i] = CSVCell(cell)
	}
	return s.writer.Write(cells)
}

func (s csvStream) end() error {
	s.writer.Flush()
	return s.writer.Error()
}
