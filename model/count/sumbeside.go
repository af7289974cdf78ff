package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: a span that is no call itself, and has the sum of calls beside it, is a wrapper too.
//
// Microsoft Agent Framework, when it streams, puts the chat spans beside invoke_agent and not
// under it. A plain log ends a run with a line of its totals, which names no model:
//
//	{"run_id": "r", "name": "draft", "model": "gpt-4o", "input_tokens": 100}
//	{"run_id": "r", "name": "check", "model": "gpt-4o", "input_tokens": 250}
//	{"run_id": "r", "name": "done", "input_tokens": 350}
//
// Its name is no evidence, since a call that writes a summary may well be named "summary".

var possibleSum = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount,
	Text:    "{span is|spans are} counted as a call, but may hold the sum of other calls",
}

// settleSumsBeside finds the sums among siblings. The groups are those of the siblings'
// subtrees, from the last sibling to the first. Those of the sums are emptied.
func (t *tree) settleSumsBeside(groups []callGroup) {
	if len(groups) < 2 {
		return
	}
	siblings := setOf(groups)
	slices.Reverse(siblings)
	anyIsSurelyCall := slices.ContainsFunc(siblings, func(calls *callGroup) bool {
		return calls.hasTokens && (calls.model != 0 || t.nodes[calls.under].saysItIsACall())
	})
	var sums, calls callSet
	for i, group := range siblings {
		n := &t.nodes[group.under]
		// Where no call names its model, the lack of one says nothing.
		isNoCall := !n.saysItIsACall() && (n.Kind != record.KindNone || anyIsSurelyCall)
		if isNoCall && group.hasTokens && t.isLoneClaim(siblings, i) {
			sums = append(sums, group)
		} else {
			calls = append(calls, group)
		}
	}
	if onlyLastMayBeSum := slices.Equal(sums, siblings[len(siblings)-1:]); !onlyLastMayBeSum {
		t.settleLastLine(siblings) // lastline.go
	}
	if len(sums) > 0 && len(calls) > 0 {
		t.settleSums(sums, calls)
	}
}

// isLoneClaim reports whether a sibling's group is of that sibling alone, with no calls below it.
func (t *tree) isLoneClaim(siblings callSet, i int) bool {
	group := siblings[i]
	sharesSubtree := func(other int) bool {
		return other >= 0 && other < len(siblings) && siblings[other].under == group.under
	}
	role := t.nodes[group.under].Role
	isOwn := group.last == group.under || role == Repeat
	return isOwn && group.calls == 1 && !sharesSubtree(i-1) && !sharesSubtree(i+1)
}

// settleSums compares each possible sum with all the calls, then with those that are no
// embeddings, and then with those of its own agent, which may have worked beside others.
func (t *tree) settleSums(sums, calls callSet) {
	all := t.newSequence(calls)
	answers := t.newSequence(calls.where(isNoEmbedding))
	byAgent := t.sequencesByAgent(calls)
	for _, sum := range sums {
		position := sum.under
		isSum := all.hasSum(position) || answers.hasSum(position) || byAgent[t.nodes[position].Agent].hasSum(position)
		if isSum || answers.settleExcess(position, sum == sums[len(sums)-1]) {
			t.makeSum(sum)
		}
	}
	t.doubtChanceSums(sums)
}

// doubtChanceSums raises a doubt about each plain line that was taken for a sum, if most of the
// lines like it are calls. Small counts, such as those of embeddings, often agree by chance.
func (t *tree) doubtChanceSums(candidates callSet) {
	if len(candidates) < 2 {
		return
	}
	callsBeyondSums := map[record.Symbol]int{} // by name
	for _, group := range candidates {
		if n := &t.nodes[group.under]; n.Role == Wrapper {
			callsBeyondSums[n.Name]--
		} else {
			callsBeyondSums[n.Name]++
		}
	}
	for _, group := range candidates {
		if n := &t.nodes[group.under]; n.Role == Wrapper && n.isPlainStep() && callsBeyondSums[n.Name] > 0 {
			t.doubt(group.under, assumedSum)
		}
	}
}

// makeSum makes a wrapper of the span that a group is of, and empties the group.
func (t *tree) makeSum(sum *callGroup) {
	t.nodes[sum.under].Role = Wrapper
	*sum = callGroup{under: sum.under, last: nowhere}
}
