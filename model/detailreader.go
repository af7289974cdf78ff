package model

import (
	"cmp"
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// DetailReader fetches the details of spans, for one goroutine. Reuse it: spans
// that were read together come from its cache.
type DetailReader struct {
	snapshot *Snapshot
	content  record.ContentReader
	links    []originLink // where the records of the current span are
	hits     []record.Hit // those of the current span, in a search
}

// NewDetailReader returns a reader for the spans of s.
func (s *Snapshot) NewDetailReader() *DetailReader {
	return s.NewDetailReaderWithout(record.Unwanted{})
}

// NewDetailReaderWithout returns a reader that may leave out some attributes.
func (s *Snapshot) NewDetailReaderWithout(unwanted record.Unwanted) *DetailReader {
	r := &DetailReader{snapshot: s}
	if s.options.Content != nil {
		r.content = s.options.Content.NewReader(unwanted)
	}
	return r
}

// MayHoldInputs is false if it is known, without reading, that no span's input was recorded.
func (s *Snapshot) MayHoldInputs() bool {
	return s.options.Content != nil && s.options.Content.MayHoldInputs()
}

// Detail reads one span's details. It does I/O. With an error, it still returns
// what could be read.
func (s Span) Detail() (record.Detail, error) { return s.snapshot.NewDetailReader().Read(s) }

// Read returns the details of span. The first root also has the logs that name
// only its trace or run. With an error, it still returns what could be read.
func (r *DetailReader) Read(span Span) (detail record.Detail, err error) {
	borrowed, err := r.Borrow(span)
	detail.Merge(borrowed, nil)
	return detail, err
}

// Borrow is Read for a pass over many spans. The lists of its result last only until
// the next call.
func (r *DetailReader) Borrow(span Span) (detail record.Detail, err error) {
	if r.content == nil {
		return record.Detail{}, nil
	}
	r.findRecords(span, withCopies)
	if len(r.links) == 1 {
		detail, err = r.content.Read(r.links[0].block, r.links[0].index)
	} else {
		detail, err = r.readAndMerge()
	}
	detail.Attributes = piecesAsText(detail.Attributes)
	byTime := func(a, b record.Event) int { return cmp.Compare(a.Time, b.Time) }
	if !slices.IsSortedFunc(detail.Events, byTime) {
		detail.Events = slices.SortedStableFunc(slices.Values(detail.Events), byTime)
	}
	return detail, err
}

// readAndMerge reads all the records of the current span. It returns the first error.
func (r *DetailReader) readAndMerge() (detail record.Detail, firstErr error) {
	var seen record.EventSet
	if len(r.links) > maxScanned {
		seen = record.EventSet{}
	}
	for _, link := range r.links {
		more, err := r.content.Read(link.block, link.index)
		firstErr = cmp.Or(firstErr, err)
		detail.Merge(more, seen)
	}
	return detail, firstErr
}

// piecesAsText marks the values that came in pieces as ordinary text, now that they are
// whole. It does not change the list that it is given.
func piecesAsText(attributes []record.Attribute) []record.Attribute {
	isPiece := func(a record.Attribute) bool { return a.Type == field.Piece }
	if !slices.ContainsFunc(attributes, isPiece) {
		return attributes
	}
	attributes = slices.Clone(attributes)
	for i := range attributes {
		if isPiece(attributes[i]) {
			attributes[i].Type = field.Text
		}
	}
	return attributes
}

// Origins yields where the records of span are, without their File. Of an anonymous
// record it leaves out the copies in other files, which in one file would count again.
func (r *DetailReader) Origins(span Span, yield func(record.Origin)) {
	r.findRecords(span, withoutCopies)
	for _, link := range r.links {
		yield(record.Origin{Block: link.block, Index: link.index})
	}
}

// anonymousCopies says whether the later copies of an anonymous record are wanted.
type anonymousCopies bool

const (
	withCopies    anonymousCopies = true
	withoutCopies anonymousCopies = false
)

// findRecords sets r.links to the records of a span: the other reports of its call, then its
// own, and for the first root the logs of its trace and its run.
func (r *DetailReader) findRecords(span Span, copies anonymousCopies) {
	r.links = r.links[:0]
	r.addRecords(copies, span.FilledBy()...)
	if h := span.Handle(); h.isStored() {
		r.addRecords(copies, h)
	}
	if span.position == 0 {
		r.addRecords(copies, span.tree.logs...)
		if t := r.snapshot.logOnly[span.Scope().Run]; t != nil {
			r.addRecords(copies, t.logs...)
		}
	}
}

// addRecords appends the records of each handle to r.links, oldest first.
func (r *DetailReader) addRecords(copies anonymousCopies, handles ...Handle) {
	s := r.snapshot
	for _, h := range handles {
		e := s.entries.At(h)
		if e.block != 0 {
			r.links = append(r.links, originLink{block: e.block, index: e.index})
		}
		if copies == withoutCopies && s.flags(e).Has(record.Anonymous) {
			continue
		}
		later := len(r.links)
		for link := s.rare.At(e.rareIndex()).origins; link != 0; link = s.origins.At(link).older {
			r.links = append(r.links, *s.origins.At(link))
		}
		slices.Reverse(r.links[later:])
	}
}

// ScanDetails reads the details of count spans in one pass over the input, on every
// core. It calls span and visit from several goroutines, in no fixed order, with the
// index of each span; the details are borrowed. It stops when ctx ends; of other errors
// it returns the first, at the end.
func (s *Snapshot) ScanDetails(ctx context.Context, count int, span func(i int) Span, visit func(i int, detail record.Detail)) error {
	return s.scan(ctx, count, span, func(r *DetailReader, i int) error {
		detail, err := r.Borrow(span(i))
		visit(i, detail)
		return err
	})
}

// scan shares count spans among the cores. Each calls read for its own in the order of the input.
func (s *Snapshot) scan(ctx context.Context, count int, span func(i int) Span, read func(r *DetailReader, i int) error) error {
	// Each key is a span's block above its index, so that sorting gives the order of the input.
	order := make([]uint64, count)
	for i := range order {
		order[i] = uint64(span(i).entry().block)<<32 | uint64(i)
	}
	slices.Sort(order)
	const spansWorthAWorker = 64
	workers := min(parallel.Cores(), count/spansWorthAWorker+1)
	failures := make([]error, workers)
	parallel.Run(workers, func(worker int) {
		reader := s.NewDetailReader()
		share := order[count*worker/workers : count*(worker+1)/workers]
		for _, key := range share {
			if ctx.Err() != nil {
				return
			}
			err := read(reader, int(uint32(key)))
			failures[worker] = cmp.Or(failures[worker], err)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}
