package query

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Doubts returns the doubts about the input as a whole, and those about the selected spans.
func (s *Selection) Doubts() record.Doubts {
	doubts := slices.Clone(s.snapshot.InputDoubts())
	for matches := range s.EveryTrace() {
		for position, doubt := range matches.trace.SpanDoubts() {
			if matches.Has(position) {
				doubts.Add(record.RaisedDoubt{Doubt: doubt, Count: 1})
			}
		}
	}
	return doubts
}
