package contexts

import (
	"cmp"
	"slices"
)

// charge is a part of a Spend: its tokens of input, and what was paid for them.
type charge interface {
	charged() (input int64, cost float64)
}

func (c *Context) charged() (int64, float64) { return c.Input, c.Cost }
func (s *Source) charged() (int64, float64)  { return s.Input, s.Cost }
func (g Group) charged() (int64, float64)    { return g.Input, g.Cost }
func (a Advice) charged() (int64, float64)   { return a.Input, a.Cost }

// rank puts the part with the largest share of the whole first. Equal parts keep their order.
func rank[T charge](parts []T, whole Spend) {
	if len(parts) < 2 {
		return
	}
	// A bill can have a million sources, so each share is worked out only once.
	type place struct {
		share float64
		index int
	}
	places := make([]place, len(parts))
	for i, part := range parts {
		places[i] = place{whole.Share(part.charged()), i}
	}
	slices.SortFunc(places, func(x, y place) int {
		return cmp.Or(cmp.Compare(y.share, x.share), x.index-y.index)
	})
	unranked := slices.Clone(parts)
	for i, p := range places {
		parts[i] = unranked[p.index]
	}
}
