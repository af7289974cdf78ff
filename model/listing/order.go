package listing

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/analysis"
)

// Order is how the list is sorted.
type Order int

// The orders.
const (
	OldestFirst Order = iota
	NewestFirst
	ByCost
	ByTokens
	ByDuration
	ByProblems

	orderCount
)

func (o Order) String() string {
	return [...]string{"oldest first", "newest first", "by cost", "by tokens", "by duration", "by problems"}[o]
}

// Next returns the order after this one. The first follows the last.
func (o Order) Next() Order { return (o + 1) % orderCount }

// compare is negative if the order shows a before b. Ties go oldest first.
func (o Order) compare(a, b *Entry) int {
	var largestFirst int
	switch o {
	case NewestFirst:
		return cmp.Or(cmp.Compare(b.end(), a.end()), cmp.Compare(b.Trace.Key(), a.Trace.Key()))
	case ByCost:
		largestFirst = cmp.Compare(analysis.Weight(b.Totals()), analysis.Weight(a.Totals()))
	case ByTokens:
		largestFirst = cmp.Compare(b.Totals().Tokens(), a.Totals().Tokens())
	case ByDuration:
		largestFirst = cmp.Compare(b.Duration, a.Duration)
	case ByProblems:
		largestFirst = cmp.Compare(b.problems(), a.problems())
	}
	return cmp.Or(largestFirst, a.Trace.Compare(b.Trace))
}
