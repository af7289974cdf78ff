package query

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// UnpricedModels names the models of the selected calls that have no price, in order.
func (s *Selection) UnpricedModels() []string {
	unpriced := modelSet{}
	for matches := range s.Matches() {
		if matches.Trace().Totals().Unpriced == 0 {
			continue
		}
		for span := range matches.Spans() {
			unpriced.addUnpriced(span)
		}
	}
	return unpriced.names(s.snapshot)
}

// modelSet gathers the models of unpriced calls.
type modelSet map[record.Symbol]struct{}

func (m modelSet) addUnpriced(span model.Span) {
	if span.Unpriced() {
		m[span.Labels().Model] = struct{}{}
	}
}

func (m modelSet) names(snapshot *model.Snapshot) (names []string) {
	for symbol := range m {
		names = append(names, snapshot.Text(symbol))
	}
	slices.Sort(names)
	return names
}
