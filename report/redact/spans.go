package redact

import (
	"slices"
	"sort"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// source is a trace with spans to copy.
type source struct {
	query.Matches
	model.Restatement
	start int // the number of its first span, counting through all sources
}

// place is a span's arrival and then its number, as one integer to sort.
type place uint64

func (p place) arrival() uint32 { return uint32(p >> 32) }
func (p place) number() int     { return int(uint32(p)) }

// planSpans divides a copy in OTLP into parts.
func (c Copy) planSpans() (int, func(policy) part) {
	snapshot := c.Selection.Snapshot()
	sources, places := c.inOrderOfArrival()
	parts := divide(places, func(p place) uint32 { return snapshot.BlockOf(p.arrival()) })
	return len(parts), func(policy policy) part {
		encoder, details := newEncoder(snapshot.Symbols(), policy), snapshot.NewDetailReaderWithout(policy.unwanted())
		return func(number int) ([]byte, error) {
			s := &sources[0]
			for _, p := range parts[number] {
				if n := p.number(); n < s.start || n >= s.start+s.Trace().Len() {
					s = &sources[sort.Search(len(sources), func(i int) bool { return sources[i].start > n })-1]
				}
				if err := s.encode(p.number()-s.start, encoder, details); err != nil {
					return nil, err
				}
			}
			return encoder.Lines(), nil
		}
	}
}

func (c Copy) inOrderOfArrival() ([]source, []place) {
	sources, places := make([]source, 0, c.Selection.TraceLen()), make([]place, 0, c.Selection.Len())
	start := 0
	for matches := range c.Selection.Matches() {
		for span := range matches.Shown() {
			places = append(places, place(span.Arrival())<<32|place(start+span.Position()))
		}
		sources, start = append(sources, source{Matches: matches, start: start}), start+matches.Trace().Len()
	}
	workers := parallel.Cores()
	parallel.Run(workers+1, func(worker int) {
		if worker == workers {
			slices.Sort(places)
			return
		}
		for i := len(sources) * worker / workers; i < len(sources)*(worker+1)/workers; i++ {
			sources[i].Restatement = sources[i].Trace().Restate()
		}
	})
	return sources, places
}

// The bounds on the spans of a part. A span's later records may lie in the next part's
// blocks, which are then decoded twice, so a part is not made small.
const smallestPart, largestPart = 2048, 8192

// divide cuts places where a block of the input ends, so that one worker decodes it.
func divide(places []place, blockOf func(place) uint32) (parts [][]place) {
	for len(places) > 0 {
		end := min(smallestPart, len(places))
		for last := blockOf(places[end-1]); end < min(largestPart, len(places)) && blockOf(places[end]) == last; {
			end++
		}
		parts, places = append(parts, places[:end]), places[end:]
	}
	return parts
}

func (s *source) encode(position int, encoder *Encoder, details *model.DetailReader) (err error) {
	object, ok := s.Record(position)
	if !ok {
		return nil
	}
	span, detail := s.Trace().Span(position), record.Detail{}
	if !s.Has(position) {
		object = outline(object)
	} else if detail, err = details.Borrow(span); err != nil {
		return err
	}
	encoder.add(&object, span.Name(), detail)
	return nil
}

// outline is an ancestor that was not selected: it has its place, and counts for nothing.
func outline(r record.Record) record.Record {
	labels := record.Labels{Service: r.Service, Kind: r.Kind, Flags: r.Flags&record.DurationOnly | record.Synthetic | record.Repeat}
	return record.Record{Trace: r.Trace, ID: r.ID, Parent: r.Parent, Start: r.Start, End: r.End, Labels: labels}
}
