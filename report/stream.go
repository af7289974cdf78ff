package report

import (
	"bytes"
	"encoding/csv"
	"io"

	"github.com/tracewalk/tracewalk/report/wording"
)

// A JSON document whose lists are too long to hold is written to a page, an item a line.

// nextItem begins an item of the open list.
func (p *page) nextItem(first bool) { p.put(wording.If(!first, ","), "\n") }

// encode writes value as JSON, without the ending that is trimmed.
func (p *page) encode(value any, trimmed string) {
	scratch := bytes.NewBuffer(p.scratch[:0])
	if err := writeJSONLine(scratch, value); err != nil {
		p.fail(err)
		return
	}
	p.scratch = scratch.Bytes()
	p.write(bytes.TrimSuffix(p.scratch, []byte(trimmed)))
}

// item writes value as an item of the open list.
func (p *page) item(first bool, value any) {
	p.nextItem(first)
	p.encode(value, "\n")
}

// openList writes an object up to the start of its last member: a list.
func (p *page) openList(object any, list string) {
	p.encode(object, "}\n")
	p.put(`,"`, list, `":[`)
}

// closeList ends the innermost list and its object.
func (p *page) closeList() { p.put("\n]}") }

// endJSON closes the document.
func (p *page) endJSON() error {
	if p.err == nil {
		p.closeList()
		p.line()
	}
	return p.flush()
}

// csvStream writes rows that a spreadsheet will take as text and numbers only.
type csvStream struct{ writer *csv.Writer }

func newCSVStream(w io.Writer) csvStream { return csvStream{csv.NewWriter(w)} }

func (s csvStream) row(cells ...string) error {
	for i, cell := range cells {
		cells[i] = csvCell(cell)
	}
	return s.writer.Write(cells)
}

func (s csvStream) end() error {
	s.writer.Flush()
	return s.writer.Error()
}

// row writes a row of CSV. A csv.Writer shares the buffer that it is given.
func (p *page) row(cells ...string) { p.fail(newCSVStream(p.buffer).row(cells...)) }
