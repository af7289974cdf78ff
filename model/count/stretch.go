package count

import (
	"sort"

	"github.com/tracewalk/tracewalk/model/record"
)

// This file finds the calls that a sum beside them is of; see sumbeside.go.

// callSequence is the calls among some siblings, in order.
type callSequence struct {
	*tree
	calls   callSet
	before  []usageSum // before[i] sums calls[:i]
	isTimed bool       // the calls are in order of their times
}

func (t *tree) newSequence(calls callSet) *callSequence {
	sequence := &callSequence{tree: t, calls: calls, before: make([]usageSum, len(calls)+1), isTimed: true}
	var previous int64
	for i, group := range calls {
		sequence.before[i+1] = sequence.before[i].plus(group.usage)
		sequence.isTimed = sequence.isTimed && sequence.timeOf(i) != 0 && sequence.timeOf(i) >= previous
		previous = sequence.timeOf(i)
	}
	return sequence
}

func (t *tree) sequencesByAgent(calls callSet) map[record.Symbol]*callSequence {
	sets := map[record.Symbol]callSet{}
	for _, group := range calls {
		if agent := t.nodes[group.under].Agent; agent != 0 {
			sets[agent] = append(sets[agent], group)
		}
	}
	sequences := make(map[record.Symbol]*callSequence, len(sets))
	for agent, set := range sets {
		sequences[agent] = t.newSequence(set)
	}
	return sequences
}

func (sequence *callSequence) timeOf(i int) int64 {
	return sequence.nodes[sequence.calls[i].under].Time.Time()
}

// countBefore returns how many of the calls began before a time.
func (sequence *callSequence) countBefore(at int64) int {
	return sort.Search(len(sequence.calls), func(i int) bool { return sequence.timeOf(i) >= at })
}

// within returns the range of the calls that a span could sum. A span such as an agent's, which
// says what it is and when it ran, covers only the calls of that time.
func (sequence *callSequence) within(n *Node) (from, to int, covers bool) {
	hasLength := n.Time.isComplete() && n.Time.End > n.Time.Start
	if !sequence.isTimed || !hasLength || n.Kind == record.KindNone {
		return 0, len(sequence.calls), false
	}
	return sequence.countBefore(n.Time.Start), sequence.countBefore(n.Time.End), true
}

// hasSum reports whether the span at a position has the sum of all the calls that it could
// sum, or of a stretch of them that ends where the span does. The sequence may be nil.
func (sequence *callSequence) hasSum(position int32) bool {
	if sequence == nil {
		return false
	}
	n := &sequence.nodes[position]
	from, to, covers := sequence.within(n)
	counts := sumOf(n.Usage)
	if counts.agreesWith(sequence.before[to].minus(sequence.before[from])) {
		sequence.giveFactsToStretch(position, from, to)
		return true
	}
	if covers {
		return sequence.hasSumOfStretch(position, from, to)
	}
	earlier := sort.Search(len(sequence.calls), func(i int) bool { return sequence.calls[i].under > position })
	if sequence.hasSumOfStretch(position, from, earlier) {
		return true
	}
	// A sum that has a duration is sorted by its start, among its calls.
	return sequence.isTimed && sequence.hasSumOfStretch(position, from, sequence.countBefore(n.Time.End+1))
}

// hasSumOfStretch looks for a stretch that ends at to, and begins no earlier than from.
func (sequence *callSequence) hasSumOfStretch(position int32, from, to int) bool {
	counts := sumOf(sequence.nodes[position].Usage)
	size := usageSum.tokens // a total is kept as input
	if counts.output != 0 {
		size = func(sum usageSum) int64 { return sum.output } // input may leave out the cache
	}
	stretch := func(length int) usageSum { return sequence.before[to].minus(sequence.before[to-length]) }
	length := sort.Search(to-from, func(length int) bool { return size(stretch(length)) >= size(counts) })
	if !counts.agreesWith(stretch(length)) {
		return false
	}
	sequence.giveFactsToStretch(position, to-length, to)
	return true
}

func (sequence *callSequence) giveFactsToStretch(position int32, from, to int) {
	if to-from == 1 {
		sequence.giveFacts(position, sequence.calls[from:to])
	}
}

// settleExcess is for a span that has no sum of the calls, though it covers them, or ends their
// log with more than they have. It reports whether a call with no usage took the rest.
func (sequence *callSequence) settleExcess(position int32, isLastSum bool) bool {
	n := &sequence.nodes[position]
	from, to, covers := sequence.within(n)
	if from == to || n.Role != Call {
		return false
	}
	endsLog := isLastSum && n.Flags.Has(record.Anonymous) && position > sequence.calls[to-1].under
	_, hasMore := sumOf(n.Usage).beyond(sequence.before[to].minus(sequence.before[from]))
	switch {
	case covers && hasMore && sequence.giveRest(position, sequence.calls[from:to]):
		return true
	case covers, endsLog && hasMore:
		sequence.doubt(position, possibleSum)
	}
	return false
}
