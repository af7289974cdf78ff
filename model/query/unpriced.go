package query

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// UnpricedModels returns the sorted names of the models of the selected calls that have no price.
func (s *Selection) UnpricedModels() []string {
	unpriced := ModelSet{}
	for matches := range s.Matches() {
		if matches.Trace().Totals().Unpriced == 0 {
			continue
		}
		for span := range matches.Spans() {
			unpriced.AddUnpriced(span)
		}
	}
	return unpriced.Names(s.snapshot)
}

// ModelSet is a set of model names.
type ModelSet map[record.Symbol]struct{}

// AddUnpriced adds the span's model if the span spent tokens at an unknown price.
func (m ModelSet) AddUnpriced(span model.Span) {
	if span.Unpriced() {
		m[span.Labels().Model] = struct{}{}
	}
}

// Names returns the names, sorted.
func (m ModelSet) Names(snapshot *model.Snapshot) []string {
	var names []string
	for symbol := range m {
		names = append(names, snapshot.Text(symbol))
	}
	slices.Sort(names)
	return names
}
