package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
)

// jsonStream writes a document whose lists are too long to hold, an item a line.
type jsonStream struct {
	*page
	encode  func(any) error
	scratch *bytes.Buffer
	first   bool // of its list
	begun   bool // the document has
}

func newJSONStream(out Output) *jsonStream {
	scratch := new(bytes.Buffer)
	return &jsonStream{page: newPage(out), encode: newJSONEncoder(scratch).Encode, scratch: scratch, first: true}
}

// item writes value as the next item of the open list.
func (s *jsonStream) item(value any) { s.write(value, "\n") }

// items writes the whole of the open list, on every core.
func (s *jsonStream) items(count int, value func(i int) any) {
	const itemsPerPart = 256
	if s.err != nil {
		return
	}
	s.err = WriteInTurn(s.buffer, (count+itemsPerPart-1)/itemsPerPart, func() PartWriter {
		part := newJSONStream(s.Output)
		part.buffer = bufio.NewWriterSize(nil, partBuffer)
		return func(number int, w io.Writer) error {
			part.buffer.Reset(w)
			for i := number * itemsPerPart; i < min((number+1)*itemsPerPart, count) && part.err == nil; i++ {
				part.first, part.begun = i == 0, true
				part.item(value(i))
			}
			return cmp.Or(part.err, part.flush())
		}
	})
}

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
	if s.begun {
		s.put("\n")
	}
	s.first, s.begun = false, true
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
