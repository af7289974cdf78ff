package analysis

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
)

// Expense is a call with its own cost, or a tool or a retrieval with the cost of sending its
// result on later calls. The calls' costs include the results', so expenses do not add up.
type Expense struct {
	Position int32 // of its span in the trace
	// Sent is how many calls were sent the result. It is 0 for a call.
	Sent int32
	// Share is its part of the trace's cost, or of its tokens where nothing costs money.
	Share float64
}

// Expenses ranks the calls of a trace and the results that they were sent, the costliest first.
// The bill must be that of the trace alone. A result that was sent once is only part of a call.
func (a *Analysis) Expenses(b *contexts.Bill) []Expense {
	trace := a.Trace()
	expenses := make([]Expense, 0, a.CostRanks())
	for rank := range a.CostRanks() {
		call, _ := a.Costliest(rank)
		expenses = append(expenses, Expense{Position: int32(call.Position()), Share: Share(call.Own(), trace.Totals())})
	}
	results := carriedResults(b, trace)
	expenses = append(expenses, results...)
	if len(results) > 0 {
		slices.SortStableFunc(expenses, func(x, y Expense) int { return cmp.Compare(y.Share, x.Share) })
	}
	return expenses
}

// carriedResults returns the expenses of a trace's own tools and retrievals, in order of position.
func carriedResults(b *contexts.Bill, trace model.Trace) (results []Expense) {
	byPosition := map[int]Expense{}
	for _, c := range b.Contexts {
		for _, s := range c.Sources {
			if !s.HasOwnStep() || !s.Span.Trace().Same(trace) {
				continue
			}
			sum := byPosition[s.Span.Position()]
			sum.Position = int32(s.Span.Position())
			sum.Sent = max(sum.Sent, int32(s.Calls))
			sum.Share += Share(model.Totals{Input: s.Input, Cost: s.Cost}, trace.Totals())
			byPosition[s.Span.Position()] = sum
		}
	}
	for _, result := range byPosition {
		if result.Sent > 1 && result.Share > 0 {
			results = append(results, result)
		}
	}
	slices.SortFunc(results, func(x, y Expense) int { return cmp.Compare(x.Position, y.Position) })
	return results
}
