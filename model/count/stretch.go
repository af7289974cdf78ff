package count

import (
	"sort"

	"github.com/tracewalk/tracewalk/model/record"
)

// This file finds the calls that a sum beside them is of; see sumbeside.go.

// callRow is the calls among some siblings, in order.
type callRow struct {
	*tree
	calls   callSet
	before  []usageSum // before[i] sums calls[:i]
	isTimed bool       // the calls are in order of their times
}

func (t *tree) newCallRow(calls callSet) *callRow {
	row := &callRow{tree: t, calls: calls, before: make([]usageSum, len(calls)+1), isTimed: true}
	var previous int64
	for i, group := range calls {
		row.before[i+1] = row.before[i].plus(group.usage)
		row.isTimed = row.isTimed && row.timeOf(i) != 0 && row.timeOf(i) >= previous
		previous = row.timeOf(i)
	}
	return row
}

func (t *tree) callRowsByAgent(calls callSet) map[record.Symbol]*callRow {
	sets := map[record.Symbol]callSet{}
	for _, group := range calls {
		if agent := t.nodes[group.under].Agent; agent != 0 {
			sets[agent] = append(sets[agent], group)
		}
	}
	rows := make(map[record.Symbol]*callRow, len(sets))
	for agent, set := range sets {
		rows[agent] = t.newCallRow(set)
	}
	return rows
}

func (row *callRow) timeOf(i int) int64 { return row.nodes[row.calls[i].under].Time.Time() }

// countBefore returns how many of the calls began before a time.
func (row *callRow) countBefore(at int64) int {
	return sort.Search(len(row.calls), func(i int) bool { return row.timeOf(i) >= at })
}

// within returns the range of the calls that a span could sum. A span such as an agent's, which
// says what it is and when it ran, covers only the calls of that time.
func (row *callRow) within(n *Node) (from, to int, covers bool) {
	hasLength := n.Time.isComplete() && n.Time.End > n.Time.Start
	if !row.isTimed || !hasLength || n.Kind == record.KindNone {
		return 0, len(row.calls), false
	}
	return row.countBefore(n.Time.Start), row.countBefore(n.Time.End), true
}

// hasSum reports whether the span at a position has the sum of all the calls that it could
// sum, or of a stretch of them that ends where the span does. The row may be nil.
func (row *callRow) hasSum(position int32) bool {
	if row == nil {
		return false
	}
	n := &row.nodes[position]
	from, to, covers := row.within(n)
	counts := sumOf(n.Usage)
	if counts.agreesWith(row.before[to].minus(row.before[from])) {
		row.giveFactsToStretch(position, from, to)
		return true
	}
	if covers {
		return row.hasSumOfStretch(position, from, to)
	}
	earlier := sort.Search(len(row.calls), func(i int) bool { return row.calls[i].under > position })
	if row.hasSumOfStretch(position, from, earlier) {
		return true
	}
	// A sum that has a duration is sorted by its start, among its calls.
	return row.isTimed && row.hasSumOfStretch(position, from, row.countBefore(n.Time.End+1))
}

// hasSumOfStretch looks for a stretch that ends at to, and begins no earlier than from.
func (row *callRow) hasSumOfStretch(position int32, from, to int) bool {
	counts := sumOf(row.nodes[position].Usage)
	size := usageSum.tokens // a total is kept as input
	if counts.output != 0 {
		size = func(sum usageSum) int64 { return sum.output } // input may leave out the cache
	}
	stretch := func(length int) usageSum { return row.before[to].minus(row.before[to-length]) }
	length := sort.Search(to-from, func(length int) bool { return size(stretch(length)) >= size(counts) })
	if !counts.agreesWith(stretch(length)) {
		return false
	}
	row.giveFactsToStretch(position, to-length, to)
	return true
}

func (row *callRow) giveFactsToStretch(position int32, from, to int) {
	if to-from == 1 {
		row.giveFacts(position, row.calls[from:to])
	}
}

// settleExcess is for a span that has no sum of the calls, though it covers them, or ends their
// log with more than they have. It reports whether a call with no usage took the rest.
func (row *callRow) settleExcess(position int32, isLastSum bool) bool {
	n := &row.nodes[position]
	from, to, covers := row.within(n)
	if from == to || n.Role != Call {
		return false
	}
	endsLog := isLastSum && n.Flags.Has(record.Anonymous) && position > row.calls[to-1].under
	_, hasMore := sumOf(n.Usage).beyond(row.before[to].minus(row.before[from]))
	switch {
	case covers && hasMore && row.giveRest(position, row.calls[from:to]):
		return true
	case covers, endsLog && hasMore:
		row.doubt(position, possibleSum)
	}
	return false
}
