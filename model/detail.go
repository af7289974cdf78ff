package model

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
)

// Content reads again what the store does not keep: attributes, events and logs.
type Content interface {
	// NewReader returns a reader for one goroutine. It is quickest when asked
	// for records in the order that they were read.
	NewReader() ContentReader
}

// ContentReader fetches one record at a time. The caller must not change the result,
// whose texts last, but whose lists may be used again by the next call.
type ContentReader interface {
	Read(block, index uint32) (Detail, error)
}

// ErrSourceChanged says that a span's file no longer holds what was read from it.
var ErrSourceChanged = errors.New("source changed since it was read")

// Detail is everything that was recorded for a span, private or not.
type Detail struct {
	Attributes []Attribute
	Events     []Event // events and logs, in order of time
}

// Attribute is one recorded value. Nested objects are flattened into dotted keys.
type Attribute struct {
	Key   string
	Value string // as text; JSON for a list or for structured content
	Type  field.Type
}

// Event is something that happened during a span, or a log line about it.
type Event struct {
	Name       string
	Time       int64 // Unix nanoseconds; 0 is unknown
	Attributes []Attribute
}

// Class says who may see the attribute.
func (a Attribute) Class() field.Class { return field.Classify(a.Key, a.Value, a.Type) }

// Get returns the value of the attribute with this key.
func (d Detail) Get(key string) (string, bool) {
	for _, a := range d.Attributes {
		if a.Key == key {
			return a.Value, true
		}
	}
	return "", false
}

// First returns the first value with this meaning, on the span or else in its events.
func (d Detail) First(meaning field.Meaning) string {
	find := func(attributes []Attribute) string {
		for _, a := range attributes {
			if field.Lookup(a.Key).Meaning == meaning && a.Value != "" {
				return a.Value
			}
		}
		return ""
	}
	value := find(d.Attributes)
	for i := 0; value == "" && i < len(d.Events); i++ {
		value = find(d.Events[i].Attributes)
	}
	return value
}

// add adds another record of the same span. A later value replaces an earlier
// one, except that differing content is kept side by side: a reply may come in parts.
func (d *Detail) add(more Detail) {
	earlier, events := len(d.Attributes), len(d.Events)
	for _, a := range more.Attributes {
		i := slices.IndexFunc(d.Attributes[:earlier], func(old Attribute) bool { return old.Key == a.Key })
		switch {
		case i >= 0 && a.Type == field.Piece:
			d.Attributes[i].Value += a.Value
		case i >= 0 && slices.Contains(d.Attributes[i:earlier], a):
		case i >= 0 && (a.Class() != field.Content || strings.HasPrefix(a.Value, d.Attributes[i].Value)):
			d.Attributes[i] = a
		default:
			d.Attributes = append(d.Attributes, a)
		}
	}
	for _, e := range more.Events {
		if !e.isAmong(d.Events[:events]) {
			e.Attributes = slices.Clone(e.Attributes)
			d.Events = append(d.Events, e)
		}
	}
}

func (e *Event) isAmong(events []Event) bool {
	for i := range events {
		if other := &events[i]; e.Time == other.Time && e.Name == other.Name && slices.Equal(e.Attributes, other.Attributes) {
			return true
		}
	}
	return false
}

// DetailReader fetches the details of spans, for one goroutine. Reuse it: spans
// that were read together come from its cache.
type DetailReader struct {
	snapshot *Snapshot
	content  ContentReader
	links    []originLink
	distinct bool
}

// NewDetailReader returns a reader for the spans of s.
func (s *Snapshot) NewDetailReader() *DetailReader {
	r := &DetailReader{snapshot: s}
	if s.options.Content != nil {
		r.content = s.options.Content.NewReader()
	}
	return r
}

// Detail reads one span's details. It does I/O. With an error, it still returns
// what could be read.
func (s Span) Detail() (Detail, error) { return s.snapshot.NewDetailReader().Read(s) }

// maxOrigins bounds the records read for one span, since each may cost a block.
const maxOrigins = 4096

// Read returns the details of span. The first root also has the logs that name
// only its trace or run. With an error, it still returns what could be read.
func (r *DetailReader) Read(span Span) (detail Detail, err error) {
	borrowed, err := r.Borrow(span)
	detail.add(borrowed)
	return detail, err
}

// Borrow is Read for a pass over many spans. The lists of its result last only until
// the next call.
func (r *DetailReader) Borrow(span Span) (detail Detail, err error) {
	if r.content == nil {
		return Detail{}, nil
	}
	r.locate(span)
	for _, link := range r.links[:min(len(r.links), maxOrigins)] {
		more, failure := r.content.Read(link.block, link.index)
		if err = cmp.Or(err, failure); len(r.links) == 1 {
			detail = more
		} else {
			detail.add(more)
		}
	}
	if isPiece := func(a Attribute) bool { return a.Type == field.Piece }; slices.ContainsFunc(detail.Attributes, isPiece) {
		detail.Attributes = slices.Clone(detail.Attributes)
		for i, a := range detail.Attributes {
			if isPiece(a) {
				detail.Attributes[i].Type = field.Text
			}
		}
	}
	byTime := func(a, b Event) int { return cmp.Compare(a.Time, b.Time) }
	if !slices.IsSortedFunc(detail.Events, byTime) {
		detail.Events = slices.SortedStableFunc(slices.Values(detail.Events), byTime)
	}
	return detail, err
}

// Origins yields where the records of span are, without their File. Of an anonymous
// record it leaves out the copies in other files, which in one file would count again.
func (r *DetailReader) Origins(span Span, yield func(Origin)) {
	r.distinct = true
	r.locate(span)
	r.distinct = false
	for _, link := range r.links {
		yield(Origin{Block: link.block, Index: link.index})
	}
}

func (r *DetailReader) locate(span Span) {
	r.links = r.links[:0]
	r.collect(span.FilledBy()...)
	if h := span.Handle(); h.stored() {
		r.collect(h)
	}
	if span.position == 0 {
		r.collect(span.tree.logs...)
		if t := r.snapshot.logOnly[span.Scope().Run]; t != nil {
			r.collect(t.logs...)
		}
	}
}

// collect notes where each handle's records are, oldest first.
func (r *DetailReader) collect(handles ...Handle) {
	s := r.snapshot
	for _, h := range handles {
		e, from := s.entries.at(uint32(h)), len(r.links)
		skipCopies := r.distinct && s.labels.at(e.labels).Flags.Has(Anonymous)
		for link := s.rare.at(e.rare).origins; link != 0 && !skipCopies; link = s.origins.at(link).older {
			r.links = append(r.links, *s.origins.at(link))
		}
		if e.block != 0 {
			r.links = append(r.links, originLink{block: e.block, index: e.index})
		}
		slices.Reverse(r.links[from:])
	}
}

// ScanDetails reads the details of many spans in one pass over the input, on every
// core. It calls visit from several goroutines, in no fixed order, with the index
// of each span and its borrowed details. It stops when ctx ends; of other errors it
// returns the first, at the end.
func (s *Snapshot) ScanDetails(ctx context.Context, spans []Span, visit func(i int, detail Detail)) error {
	order := make([]uint64, len(spans))
	for i, span := range spans {
		order[i] = uint64(span.entry().block)<<32 | uint64(i)
	}
	slices.Sort(order)
	workers := min(runtime.GOMAXPROCS(0), len(spans)/rollupSize+1)
	failures := make([]error, workers)
	Parallel(workers, func(worker int) {
		reader := s.NewDetailReader()
		for _, key := range order[len(order)*worker/workers : len(order)*(worker+1)/workers] {
			if ctx.Err() != nil {
				return
			}
			i := int(uint32(key))
			detail, err := reader.Borrow(spans[i])
			failures[worker] = cmp.Or(failures[worker], err)
			visit(i, detail)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}
