package query

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// UnpricedModels names the models of the selected calls that have no price, in order.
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

// ModelSet gathers the models of unpriced calls.
type ModelSet map[record.Symbol]struct{}

func (m ModelSet) AddUnpriced(span model.Span) {
	if span.Unpriced() {
		m[span.Labels().Model] = struct{}{}
	}
}

func (m ModelSet) Names(snapshot *model.Snapshot) (names []string) {
	for symbol := range m {
		names = append(names, snapshot.Text(symbol))
	}
	slices.Sort(names)
	return names
}
