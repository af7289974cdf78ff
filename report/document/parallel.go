package document

import (
	"bufio"
	"io"

	"github.com/tracewalk/tracewalk/internal/ordered"
	"github.com/tracewalk/tracewalk/model"
)

const (
	// rowsPerPart is about how many rows one core makes at a time.
	rowsPerPart = 1024
	// mostUndivided is the length of the longest list that one core makes alone.
	mostUndivided = 4 * rowsPerPart
	// workerBufferSize holds all of a usual part, so that a core waits for its turn to
	// write only once the part is made.
	workerBufferSize = 2 << 20
)

// Range is the positions in a list from From up to, but not including, To.
type Range struct {
	Number   int // among the ranges of its list
	From, To int
}

// Divide cuts a list into ranges for the cores to share. A short list is one range.
func Divide(length int) []Range {
	if length <= mostUndivided {
		return []Range{{To: length}}
	}
	var ranges []Range
	for from := 0; from < length; from += rowsPerPart {
		ranges = append(ranges, Range{Number: len(ranges), From: from, To: min(from+rowsPerPart, length)})
	}
	return ranges
}

// EachRange calls write for each range, on every core. Each call writes to the page
// that it is given, and the output reaches p in order.
func (p *Page) EachRange(ranges []Range, write func(p *Page, r Range)) {
	if p.isWorker || len(ranges) <= 1 {
		for i := 0; i < len(ranges) && !p.Failed(); i++ {
			write(p, ranges[i])
		}
		return
	}
	if p.Failed() {
		return
	}
	started := 0
	p.Fail(ordered.Write(p.Writer, len(ranges), func() ordered.PartWriter {
		worker := p.worker(started)
		started++
		return func(number int, w io.Writer) error {
			worker.Reset(w)
			write(worker, ranges[number])
			return worker.finish()
		}
	}))
	for _, worker := range p.workers {
		p.FailAtEnd(worker.deferred)
	}
}

func (p *Page) worker(number int) *Page {
	if number == len(p.workers) {
		buffer := bufio.NewWriterSize(io.Discard, workerBufferSize)
		p.workers = append(p.workers, &Page{Writer: buffer, drawer: p.drawer, isWorker: true})
	}
	return p.workers[number]
}

// EachTrace is EachRange for a list of traces, of which a core takes a few at a time.
// It calls write with the index of each.
func (p *Page) EachTrace(traces []model.Trace, write func(p *Page, i int)) {
	var batches []Range
	var from, rows int
	for i, trace := range traces {
		rows += trace.Len()
		if rows >= rowsPerPart || i == len(traces)-1 {
			batches = append(batches, Range{Number: len(batches), From: from, To: i + 1})
			from = i + 1
			rows = 0
		}
	}
	p.EachRange(batches, func(p *Page, batch Range) {
		for i := batch.From; i < batch.To && !p.Failed(); i++ {
			write(p, i)
		}
	})
}

// EachTree is EachTrace for output with a row for each span. A large trace is written
// by itself, so that EachRange can share its rows among the cores.
func (p *Page) EachTree(traces []model.Trace, write func(p *Page, i int)) {
	for next := 0; next < len(traces) && !p.Failed(); next++ {
		firstSmall := next
		for next < len(traces) && traces[next].Len() <= mostUndivided {
			next++
		}
		p.EachTrace(traces[firstSmall:next], func(p *Page, i int) { write(p, firstSmall+i) })
		if next < len(traces) {
			write(p, next)
		}
	}
}
