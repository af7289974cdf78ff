package report

import (
	"bytes"
	"encoding/csv"
	"io"
)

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
		cells[i] = csvCell(cell)
	}
	return s.writer.Write(cells)
}

func (s csvStream) end() error {
	s.writer.Flush()
	return s.writer.Error()
}
