package analysis

import (
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Costliest returns the call at a rank of cost, from 0. Calls that cost nothing, or
// have no price, follow in order of tokens.
func (a *Analysis) Costliest(rank int) (model.Span, bool) {
	if rank < 0 || rank >= len(a.costly) {
		return model.Span{}, false
	}
	return a.span(a.costly[rank].position()), true
}

// CostRanks is the number of calls that Costliest ranks: those that spent anything.
func (a *Analysis) CostRanks() int { return len(a.costly) }

// Share is part's share of whole's cost, or of its tokens where nothing costs money.
func Share(part, whole model.Totals) float64 {
	switch {
	case whole.Cost > 0:
		return part.Cost / whole.Cost
	case whole.Tokens() > 0:
		return float64(part.Tokens()) / float64(whole.Tokens())
	}
	return 0
}

// Weight orders totals by cost, and those that cost nothing after them, by tokens.
func Weight(t model.Totals) float64 { return weigh(t.Cost, t.Tokens()) }

func weigh(cost float64, tokens int64) float64 {
	const tokenWeight = 1e-30 // below any price
	return max(cost, float64(tokens)*tokenWeight)
}

// costKey is a call's weight and position in one integer, which sorts a million
// calls several times faster than a comparison function does.
type costKey uint64

// newCostKey inverts the bits of the weight, so that the heaviest call sorts first.
func newCostKey(weight float64, position int32) costKey {
	return costKey(^math.Float32bits(float32(weight)))<<32 | costKey(position)
}

func (k costKey) position() int32 { return int32(uint32(k)) }

func (a *Analysis) rankCosts(calls []int32) {
	a.costly = make([]costKey, 0, len(calls))
	for _, position := range calls {
		span := a.span(position)
		if weight := weigh(span.Cost(), span.Usage().Tokens()); weight > 0 {
			a.costly = append(a.costly, newCostKey(weight, position))
		}
	}
	slices.Sort(a.costly)
}
