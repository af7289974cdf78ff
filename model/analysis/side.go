package analysis

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Side is one half of a comparison: spans of one snapshot.
type Side struct {
	traces []query.Matches
	within *query.Selection // a span must also be here to count
}

// SideOf makes a side of the selected spans.
func SideOf(selection *query.Selection) Side {
	return Side{slices.Collect(selection.Matches()), selection}
}

// Split makes two sides of the spans within one selection. A trace that only one of
// before and after matches goes whole to that side, so an attribute on the root is
// enough to tell them apart. A trace that both match gives each its own matches.
func Split(within, before, after *query.Selection) (Side, Side) {
	side := func(own, other *query.Selection) Side {
		s := Side{within: within}
		for matches := range own.Matches() {
			switch whole := within.In(matches.Trace()); {
			case !whole.Any():
			case other.In(matches.Trace()).Any():
				s.traces = append(s.traces, matches)
			default:
				s.traces = append(s.traces, whole)
			}
		}
		return s
	}
	return side(before, after), side(after, before)
}

// Len is the number of traces on the side.
func (s Side) Len() int { return len(s.traces) }

// doubts returns those about the side's input and its spans.
func (s Side) doubts() record.Doubts {
	doubts := slices.Clone(s.within.Snapshot().InputDoubts())
	for _, matches := range s.traces {
		within := s.within.In(matches.Trace())
		for position, doubt := range matches.Trace().SpanDoubts() {
			if matches.Has(position) && within.Has(position) {
				doubts.Add(record.RaisedDoubt{Doubt: doubt, Count: 1})
			}
		}
	}
	return doubts
}

// CompareTraces is Compare for two single traces.
func CompareTraces(before, after model.Trace) *Diff {
	return Compare(SideOf(query.Only(before.Snapshot(), before)), SideOf(query.Only(after.Snapshot(), after)))
}
