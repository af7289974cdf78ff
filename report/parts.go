package report

import (
	"cmp"
	"io"

	"github.com/tracewalk/tracewalk/internal/ordered"
	"github.com/tracewalk/tracewalk/model"
)

const (
	// rowsPerPart is about how many rows one core draws at a time.
	rowsPerPart = 1024
	// wholeRows is the size of the largest trace that one core draws alone.
	wholeRows = 4 * rowsPerPart
	// partBuffer holds all of a usual part, so that its writer waits only once it is made.
	partBuffer = 2 << 20
)

// inParts writes count parts to the page in order, having made them on every core.
func (p *page) inParts(count int, write func(part *page, number int)) {
	if p.err != nil {
		return
	}
	if count == 1 {
		write(p, 0)
		return
	}
	worker := 0
	p.err = ordered.Write(p.buffer, count, func() ordered.PartWriter {
		if worker++; worker > len(p.parts) {
			p.parts = append(p.parts, newPageOfSize(p.Output, partBuffer))
		}
		part := p.parts[worker-1]
		return func(number int, w io.Writer) error {
			part.buffer.Reset(w)
			write(part, number)
			return part.flush()
		}
	})
	for _, part := range p.parts {
		p.unread = cmp.Or(p.unread, part.unread)
	}
}

// eachItem writes count short items on every core.
func (p *page) eachItem(count int, write func(part *page, i int)) {
	p.inParts(partsOf(count), func(part *page, number int) {
		for i := number * rowsPerPart; i < min((number+1)*rowsPerPart, count) && part.err == nil; i++ {
			write(part, i)
		}
	})
}

func partsOf(rows int) int { return (rows + rowsPerPart - 1) / rowsPerPart }

// eachTrace writes something for each trace on every core, a few traces at a time.
func (p *page) eachTrace(traces []model.Trace, write func(part *page, i int)) {
	starts, rows := []int{0}, 0
	for i, trace := range traces {
		if rows += trace.Len(); rows >= rowsPerPart || i == len(traces)-1 {
			starts, rows = append(starts, i+1), 0
		}
	}
	p.inParts(len(starts)-1, func(part *page, number int) {
		for i := starts[number]; i < starts[number+1] && part.err == nil; i++ {
			write(part, i)
		}
	})
}

// A stretch is the positions of a trace from one up to another. It begins at a
// multiple of rowsPerPart, and is all of a trace of at most wholeRows.
type stretch struct{ from, to int }

func stretchOf(trace model.Trace, number int) stretch {
	return stretch{number * rowsPerPart, min((number+1)*rowsPerPart, trace.Len())}
}

// A drawer writes a stretch of one trace, with what goes before the first and after the last.
type drawer func(part *page, s stretch)

// eachStretch is eachTrace for a row to each span, where the cores share a large trace too.
func (p *page) eachStretch(traces []model.Trace, prepare func(part *page, i int) drawer) {
	for next := 0; next < len(traces) && p.err == nil; next++ {
		from := next
		for next < len(traces) && traces[next].Len() <= wholeRows {
			next++
		}
		small := traces[from:next]
		p.eachTrace(small, func(part *page, i int) { prepare(part, from+i)(part, stretch{0, small[i].Len()}) })
		if next < len(traces) {
			large, draw := traces[next], prepare(p, next)
			p.inParts(partsOf(large.Len()), func(part *page, number int) { draw(part, stretchOf(large, number)) })
		}
	}
}
