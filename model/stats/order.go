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

// DefaultOrder is by key if there are several keys or the one key is a time, and
// otherwise by cost.
func (s *Stats) DefaultOrder() Order {
	if len(s.By.keys) > 1 || len(s.By.keys) == 1 && s.By.IsTime(0) {
		return "key"
	}
	return "cost"
}

// figure returns what the order sorts by, or nil if that is the key.
func (o Order) figure() func(*Group) float64 {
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
	s.Order = by
	s.Groups = slices.Clone(s.Groups)
	figure := by.figure()
	slices.SortFunc(s.Groups, func(a, b *Group) int {
		if figure != nil {
			largestFirst := cmp.Or(
				cmp.Compare(figure(b), figure(a)),
				cmp.Compare(b.Tokens(), a.Tokens()),
				cmp.Compare(b.CarriedCost, a.CarriedCost),
				cmp.Compare(b.Added, a.Added),
				cmp.Compare(b.Spans, a.Spans),
			)
			if largestFirst != 0 {
				return largestFirst
			}
		}
		return slices.CompareFunc(a.Values, b.Values, compareValues)
	})
}

// compareValues orders values by their text, with a missing one last.
func compareValues(a, b query.Value) int {
	if a.Text == "" || b.Text == "" {
		return cmp.Compare(b.Text, a.Text)
	}
	return cmp.Compare(a.Text, b.Text)
}
