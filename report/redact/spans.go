package redact

import (
	"slices"
	"sort"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// place holds a span's arrival in its upper half and its number in the lower, so that
// sorting places puts spans in the order of the input.
type place uint64

func (p place) arrival() uint32 { return uint32(p >> 32) }
func (p place) number() int     { return int(uint32(p)) }

// The bounds on the spans of a part. A span's later records may lie in the next part's
// blocks, which are then decoded twice, so a part is not made small.
const smallestPart, largestPart = 2048, 8192

// divide cuts places where a block of the input ends, so that one worker decodes it.
func divide(places []place, blockOf func(place) uint32) (parts [][]place) {
	for len(places) > 0 {
		end := min(smallestPart, len(places))
		lastBlock := blockOf(places[end-1])
		for end < min(largestPart, len(places)) && blockOf(places[end]) == lastBlock {
			end++
		}
		parts = append(parts, places[:end])
		places = places[end:]
	}
	return parts
}

// outline strips an ancestor that was not selected, so that it keeps its place in the
// tree but counts for nothing.
func outline(r record.Record) record.Record {
	const kept = record.DurationOnly | record.KeyedID | record.HashedTrace
	labels := record.Labels{Service: r.Service, Kind: r.Kind, Flags: r.Flags&kept | record.Synthetic | record.CountedElsewhere}
	return record.Record{Trace: r.Trace, ID: r.ID, Parent: r.Parent, Start: r.Start, End: r.End, Labels: labels}
}

// source is a trace with spans to copy.
type source struct {
	query.Matches
	model.Restatement
	masked model.Trace
	start  int // the number of its first span, counting through all sources
}

func (s *source) holds(number int) bool { return number >= s.start && number < s.start+s.Trace().Len() }

func (s source) hasStep() bool {
	for span := range s.Spans() {
		if isStep(span) {
			return true
		}
	}
	return false
}

// planSpans divides a copy in OTLP into parts.
func (c Copy) planSpans() plan {
	snapshot := c.Selection.Snapshot()
	sources, places := c.inOrderOfArrival()
	parts := divide(places, func(p place) uint32 { return snapshot.BlockOf(p.arrival()) })
	hasSteps := slices.ContainsFunc(sources, source.hasStep)
	return plan{parts: len(parts), newEncoder: func(r redactor) partEncoder {
		encoder := newEncoder(snapshot.Symbols(), r)
		details := snapshot.NewDetailReaderWithout(r.unwanted(hasSteps))
		return func(part int) ([]byte, error) {
			if part == 0 {
				encoder.inputDoubts = snapshot.InputDoubts()
			}
			s := &sources[0]
			for _, p := range parts[part] {
				if !s.holds(p.number()) {
					next := sort.Search(len(sources), func(i int) bool { return sources[i].start > p.number() })
					s = &sources[next-1]
				}
				if err := s.encode(p.number()-s.start, encoder, details); err != nil {
					return nil, err
				}
			}
			return encoder.Lines(), nil
		}
	}}
}

// inOrderOfArrival returns the traces to copy, and the places of their spans in order.
func (c Copy) inOrderOfArrival() ([]source, []place) {
	sources := make([]source, 0, c.Selection.TraceLen())
	places := make([]place, 0, c.Selection.Len())
	start := 0
	masked := c.Selection.Snapshot().Masked(c.Privacy.Mask())
	for matches := range c.Selection.Matches() {
		for span := range matches.Shown() {
			places = append(places, place(span.Arrival())<<32|place(start+span.Position()))
		}
		trace, _ := masked.TraceByKey(matches.Trace().Key())
		sources = append(sources, source{Matches: matches, masked: trace, start: start})
		start += matches.Trace().Len()
	}
	// One goroutine sorts while the others restate the traces.
	workers := parallel.Cores()
	parallel.Run(workers+1, func(worker int) {
		if worker == workers {
			slices.Sort(places)
			return
		}
		for i := len(sources) * worker / workers; i < len(sources)*(worker+1)/workers; i++ {
			sources[i].Restatement = sources[i].masked.Restate()
		}
	})
	return sources, places
}

func (s *source) encode(position int, encoder *Encoder, details *model.DetailReader) error {
	r, ok := s.Record(position)
	if !ok {
		return nil
	}
	span := s.masked.Span(position)
	if !s.Has(position) {
		r = outline(r)
		encoder.writeSpan(&r, span.Name(), record.Detail{}, additions{scores: scoresAt(span)})
		return nil
	}
	detail, err := details.Borrow(span)
	if err != nil {
		return err
	}
	added := additions{spanDoubts: encoder.symbols.Text(r.Doubts), scores: scoresAt(span)}
	if isStep(span) {
		added.tool = conversation.ToolIOOf(detail)
		added.title = span.Unmasked().Title()
	}
	encoder.writeSpan(&r, span.Name(), detail, added)
	return nil
}
