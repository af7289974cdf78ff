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
	links    []originLink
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
	detail.Add(borrowed, nil)
	return detail, err
}

// Borrow is Read for a pass over many spans. The lists of its result last only until
// the next call.
func (r *DetailReader) Borrow(span Span) (detail record.Detail, err error) {
	if r.content == nil {
		return record.Detail{}, nil
	}
	r.locate(span, 0)
	var seen record.EventSet
	if len(r.links) > scanLimit {
		seen = record.EventSet{}
	}
	for _, link := range r.links {
		more, failure := r.content.Read(link.block, link.index)
		if err = cmp.Or(err, failure); len(r.links) == 1 {
			detail = more
		} else {
			detail.Add(more, seen)
		}
	}
	if isPiece := func(a record.Attribute) bool { return a.Type == field.Piece }; slices.ContainsFunc(detail.Attributes, isPiece) {
		detail.Attributes = slices.Clone(detail.Attributes)
		for i, a := range detail.Attributes {
			if isPiece(a) {
				detail.Attributes[i].Type = field.Text
			}
		}
	}
	byTime := func(a, b record.Event) int { return cmp.Compare(a.Time, b.Time) }
	if !slices.IsSortedFunc(detail.Events, byTime) {
		detail.Events = slices.SortedStableFunc(slices.Values(detail.Events), byTime)
	}
	return detail, err
}

// Origins yields where the records of span are, without their File. Of an anonymous
// record it leaves out the copies in other files, which in one file would count again.
func (r *DetailReader) Origins(span Span, yield func(record.Origin)) {
	r.locate(span, record.Anonymous)
	for _, link := range r.links {
		yield(record.Origin{Block: link.block, Index: link.index})
	}
}

// locate notes where the records of span are. Of those with one of the flags
// firstOnly, it leaves out the later copies.
func (r *DetailReader) locate(span Span, firstOnly record.Flags) {
	r.links = r.links[:0]
	r.collect(firstOnly, span.FilledBy()...)
	if h := span.Handle(); h.stored() {
		r.collect(firstOnly, h)
	}
	if span.position == 0 {
		r.collect(firstOnly, span.tree.logs...)
		if t := r.snapshot.logOnly[span.Scope().Run]; t != nil {
			r.collect(firstOnly, t.logs...)
		}
	}
}

// collect notes where each handle's records are, oldest first.
func (r *DetailReader) collect(firstOnly record.Flags, handles ...Handle) {
	s := r.snapshot
	for _, h := range handles {
		e, from := s.entries.at(uint32(h)), len(r.links)
		skipCopies := s.labels.At(e.labels).Flags.Has(firstOnly)
		for link := s.rare.at(e.rare).origins; link != 0 && !skipCopies; link = s.origins.At(link).older {
			r.links = append(r.links, *s.origins.At(link))
		}
		if e.block != 0 {
			r.links = append(r.links, originLink{block: e.block, index: e.index})
		}
		slices.Reverse(r.links[from:])
	}
}

// ScanDetails reads the details of count spans in one pass over the input, on every
// core. It calls span and visit from several goroutines, in no fixed order, with the
// index of each span; the details are borrowed. It stops when ctx ends; of other errors
// it returns the first, at the end.
func (s *Snapshot) ScanDetails(ctx context.Context, count int, span func(i int) Span, visit func(i int, detail record.Detail)) error {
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
		for _, key := range order[len(order)*worker/workers : len(order)*(worker+1)/workers] {
			if ctx.Err() != nil {
				return
			}
			i := int(uint32(key))
			detail, err := reader.Borrow(span(i))
			failures[worker] = cmp.Or(failures[worker], err)
			visit(i, detail)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}
