package stats

import "github.com/tracewalk/tracewalk/model"

// Basis is the total that shares are taken of.
type Basis uint8

// Shares go by cost; where nothing costs money, by tokens; and with no tokens, by spans.
const (
	ByCost Basis = iota
	ByTokens
	BySpans
)

func (m Basis) String() string { return [...]string{"cost", "tokens", "spans"}[m] }

// Of returns the cost, the tokens or the spans of some totals.
func (m Basis) Of(totals *model.Totals) float64 {
	return [...]float64{totals.Cost, float64(totals.Tokens()), float64(totals.Spans)}[m]
}

func basisFor(totals *model.Totals) Basis {
	switch {
	case totals.Cost > 0:
		return ByCost
	case totals.Tokens() > 0:
		return ByTokens
	}
	return BySpans
}

// Basis returns what the shares of these stats are taken of.
func (s *Stats) Basis() Basis { return basisFor(&s.Total.Totals) }

// Share returns the group's part of the total, by Measure.
func (s *Stats) Share(g *Group) float64 {
	basis := s.Basis()
	return ratio(basis.Of(&g.Totals), basis.Of(&s.Total.Totals))
}

// InputShare returns the group's part of all input tokens.
func (s *Stats) InputShare(g *Group) float64 { return ratio(g.Input, s.Total.Input) }

// OutputShare returns the group's part of all output tokens.
func (s *Stats) OutputShare(g *Group) float64 { return ratio(g.Output, s.Total.Output) }
