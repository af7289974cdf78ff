package tree

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
)

// order is how siblings are sorted.
type order int

const (
	byStart order = iota
	byCost
	byTokens
	byDuration

	orderCount
)

func (o order) String() string { return [orderCount]string{"start", "cost", "tokens", "duration"}[o] }

func (o order) next() order { return (o + 1) % orderCount }

// weight is the figure that the order sorts by, the greatest first.
func (o order) weight(span model.Span) float64 {
	switch o {
	case byDuration:
		return float64(span.Duration())
	case byCost:
		return analysis.Weight(span.Totals())
	}
	return float64(span.Totals().Tokens())
}

// sort orders the positions of some siblings, which are given in order of start.
// Those of equal weight stay in that order.
func (o order) sort(trace model.Trace, positions []int32) {
	if o == byStart || len(positions) < 2 {
		return
	}
	type sibling struct {
		weight   float64
		position int32
	}
	siblings := make([]sibling, len(positions))
	for i, position := range positions {
		siblings[i] = sibling{o.weight(trace.Span(int(position))), position}
	}
	slices.SortFunc(siblings, func(a, b sibling) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.position, b.position))
	})
	for i, sorted := range siblings {
		positions[i] = sorted.position
	}
}
