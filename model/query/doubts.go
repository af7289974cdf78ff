package query

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Doubts returns the doubts about the input as a whole, and those about the selected spans.
// It adds those of the spans that a filter left out only by a figure which is in doubt.
func (s *Selection) Doubts() record.Doubts {
	doubts := slices.Clone(s.snapshot.InputDoubts())
	var judges []judge
	if s.applied != nil {
		judges = s.applied.newJudges()
	}
	for matches := range s.EveryTrace() {
		for position, doubt := range matches.trace.SpanDoubts() {
			if matches.Has(position) || s.mightMatch(matches.trace.Span(position), doubt.Figures, judges) {
				doubts.Add(record.RaisedDoubt{Doubt: doubt, Count: 1})
			}
		}
	}
	return doubts
}

// mightMatch reports whether a span that was left out might be selected if some of its
// figures were different.
func (s *Selection) mightMatch(span model.Span, doubted record.Figures, judges []judge) bool {
	if !s.FilteredBy().Has(doubted) {
		return false
	}
	for i, t := range s.applied.terms {
		if !t.figures.Has(doubted) && t.rejects(judges[i](span.Unmasked())) {
			return false
		}
	}
	return true
}

// FilteredBy returns the figures that decided which spans are selected.
func (s *Selection) FilteredBy() (figures record.Figures) {
	if s.applied != nil {
		for _, t := range s.applied.terms {
			figures |= t.figures
		}
	}
	return figures
}
