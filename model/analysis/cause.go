package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Driver is one thing that a step's cost depends on.
type Driver uint8

// The drivers. The last three are the reasons that a token's price can change.
const (
	Calls Driver = iota
	InputLength
	OutputLength
	OtherModel
	Caching
	Price
)

func (d Driver) String() string {
	return [...]string{"calls", "input", "output", "model", "cache", "price"}[d]
}

// Cause is the part of a step's change that one driver explains.
type Cause struct {
	Driver Driver
	Change float64 // per trace: dollars, or tokens if the step goes ByTokens
}

// ByTokens reports whether the step's change is better told in tokens: it costs no
// money, or some of its calls have no price.
func (s *Step) ByTokens() bool {
	isFree := s.Before.Totals.Cost+s.After.Totals.Cost == 0
	return isFree || s.Before.Totals.Unpriced+s.After.Totals.Unpriced > 0
}

// Change is CostChange, or TokenChange if the step goes ByTokens.
func (s *Step) Change() float64 {
	if s.ByTokens() {
		return s.TokenChange()
	}
	return s.CostChange()
}

// ModelChanged reports whether the step's calls go to other models than they did.
func (s *Step) ModelChanged() bool {
	return len(s.Before.Models) > 0 && len(s.After.Models) > 0 && !slices.Equal(s.Before.Models, s.After.Models)
}

// Causes splits Change among its drivers, largest first. It changes one at a time:
// the number of calls, then their input and output at the old prices, then the
// prices. The parts add up to Change.
func (s *Step) Causes() []Cause {
	before := s.Before.Totals
	after := s.After.Totals
	if before.Calls == 0 || after.Calls == 0 {
		return slices.DeleteFunc([]Cause{{Calls, s.Change()}}, func(c Cause) bool { return c.Change == 0 })
	}
	// By tokens, each one has a price of 1.
	spent := float64(before.Tokens())
	inputPrice := 1.0
	outputPrice := 1.0
	if !s.ByTokens() {
		spent = before.Cost
		inputPrice = (before.Cost - s.Before.outputCost) / float64(max(before.Input, 1))
		outputPrice = s.Before.outputCost / float64(max(before.Output, 1))
	}
	calls := s.After.PerTrace(float64(after.Calls))
	growthPerCall := func(from, to int64) float64 {
		return float64(to)/float64(after.Calls) - float64(from)/float64(before.Calls)
	}
	causes := []Cause{
		{Calls, s.CallChange() * spent / float64(before.Calls)},
		{InputLength, calls * growthPerCall(before.Input, after.Input) * inputPrice},
		{OutputLength, calls * growthPerCall(before.Output, after.Output) * outputPrice},
	}
	unexplained := s.Change() - causes[0].Change - causes[1].Change - causes[2].Change
	causes = append(causes, Cause{s.priceDriver(), unexplained})
	noise := roundingError * (s.Before.PerTrace(spent) + math.Abs(s.Change()))
	causes = slices.DeleteFunc(causes, func(c Cause) bool {
		return math.Abs(c.Change) <= noise && c.Driver != OtherModel // a new model is worth naming even at the same price
	})
	slices.SortStableFunc(causes, func(x, y Cause) int { return cmp.Compare(math.Abs(y.Change), math.Abs(x.Change)) })
	return causes
}

// MainCauses is Causes without those too small to mention.
func (s *Step) MainCauses() []Cause {
	const worthMentioning = 0.15
	causes := s.Causes()
	if len(causes) == 0 {
		return nil
	}
	least := worthMentioning * math.Abs(causes[0].Change)
	return slices.DeleteFunc(causes, func(c Cause) bool { return math.Abs(c.Change) < least && c.Driver != OtherModel })
}

// priceDriver is the likeliest reason that the price of the step's tokens changed.
func (s *Step) priceDriver() Driver {
	usesCache := func(t model.Totals) bool { return t.CacheRead+t.CacheWrite > 0 }
	switch {
	case s.ModelChanged():
		return OtherModel
	case usesCache(s.Before.Totals) || usesCache(s.After.Totals):
		return Caching
	}
	return Price
}

// outputCost is the part of a span's cost that its output makes. A cost that was
// recorded without rates is split by tokens.
func outputCost(span model.Span) (dollars float64) {
	if span.Cost() == 0 {
		return 0
	}
	terms := span.Working().Terms
	if len(terms) == 0 {
		return span.Cost() * float64(span.Usage().Output) / float64(max(span.Usage().Tokens(), 1))
	}
	for _, term := range terms {
		if term.Output {
			dollars += float64(term.Tokens) * term.PerMillion / 1e6
		}
	}
	return dollars
}
