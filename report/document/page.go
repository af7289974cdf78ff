package document

import (
	"bufio"
	"cmp"
	"io"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

const pageBufferSize = 64 << 10

// Page is the output that one goroutine writes to. It keeps its first error, so writes
// need no checks, and a long report can stop once its reader has gone.
type Page struct {
	*bufio.Writer
	drawer Drawer

	err      error // stops the output
	deferred error // is reported once the output is complete

	details  *model.DetailReader
	workers  []*Page // one for each core
	isWorker bool
}

// Write calls write with a page that writes to w, and returns the page's error. The
// drawer may be nil if write adds no blocks.
func Write(w io.Writer, drawer Drawer, write func(*Page)) error {
	p := &Page{Writer: bufio.NewWriterSize(w, pageBufferSize), drawer: drawer}
	write(p)
	return cmp.Or(p.finish(), p.deferred)
}

func (p *Page) finish() error { return cmp.Or(p.err, p.Flush()) }

// Medium describes where the page's blocks go.
func (p *Page) Medium() Medium { return p.drawer.Medium() }

// Add draws blocks.
func (p *Page) Add(blocks ...Block) {
	for _, block := range blocks {
		block.draw(p, p.drawer)
	}
}

// Print writes text as it is.
func (p *Page) Print(parts ...string) {
	for _, part := range parts {
		_, err := p.WriteString(part)
		p.Fail(err)
	}
}

// Line is Print with a line break at the end.
func (p *Page) Line(parts ...string) {
	p.Print(parts...)
	p.Print("\n")
}

// PrintBytes is Print for bytes. It is quickest if they were appended to AvailableBuffer.
func (p *Page) PrintBytes(text []byte) {
	_, err := p.Write(text)
	p.Fail(err)
}

// Fail stops the output, unless err is nil.
func (p *Page) Fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// Failed reports whether the output has stopped.
func (p *Page) Failed() bool { return p.err != nil }

// FailAtEnd is Fail for an error that lets the rest of the output be written.
func (p *Page) FailAtEnd(err error) { p.deferred = cmp.Or(p.deferred, err) }

// Detail reads the details of a span. All of a page's spans must be of one snapshot.
func (p *Page) Detail(span model.Span) (record.Detail, error) {
	if p.details == nil {
		p.details = span.Trace().Snapshot().NewDetailReader()
	}
	return p.details.Read(span)
}
