package stats

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/query"
)

// Order names a way to sort groups: one of Orders.
type Order string

// Orders lists the ways to sort groups. All but "key" put the largest first.
func Orders() []Order {
	return []Order{"cost", "calls", "input", "output", "cache", "seconds", "p95", "errors", "key"}
}

// DefaultOrder is by key when that starts with a time or there are several keys,
// and else by cost.
func (s *Stats) DefaultOrder() Order {
	if len(s.By.keys) > 1 || len(s.By.keys) == 1 && s.By.IsTime(0) {
		return "key"
	}
	return "cost"
}

func (o Order) size() func(*Group) float64 {
	switch o {
	case "cost":
		return func(g *Group) float64 { return g.Cost }
	case "calls":
		return func(g *Group) float64 { return float64(g.Calls) }
	case "input":
		return func(g *Group) float64 { return float64(g.Input) }
	case "output":
		return func(g *Group) float64 { return float64(g.Output) }
	case "cache":
		return (*Group).CacheHitRate
	case "seconds":
		return func(g *Group) float64 { return g.Latency.Sum }
	case "p95":
		return func(g *Group) float64 { return g.Latency.P95 }
	case "errors":
		return func(g *Group) float64 { return float64(g.Problems()) }
	}
	return nil
}

// Sort orders the groups. It replaces Groups, and leaves the old slice as it was.
func (s *Stats) Sort(by Order) {
	s.Groups, s.Order = slices.Clone(s.Groups), by
	size := by.size()
	slices.SortFunc(s.Groups, func(a, b *Group) int {
		if size != nil {
			if order := cmp.Compare(size(b), size(a)); order != 0 {
				return order
			}
			if order := cmp.Or(cmp.Compare(b.Tokens(), a.Tokens()), cmp.Compare(b.Spans, a.Spans)); order != 0 {
				return order
			}
		}
		return slices.CompareFunc(a.Values, b.Values, func(a, b query.Value) int {
			return cmp.Or(cmp.Compare(one(a.Text == ""), one(b.Text == "")), cmp.Compare(a.Text, b.Text))
		})
	})
}
