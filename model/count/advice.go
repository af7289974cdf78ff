package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a call to an advisor counts once, though every report of its caller lists it.
//
// Anthropic lists such calls inside the usage of the call that made them. A framework that
// repeats that usage on a wrapper repeats the list too, and each item becomes a span. It is in
// no sum of its caller's, so the other rules leave it aside.

// AdviceID returns the id of the nth call to an advisor, from 1, that a span made.
func AdviceID(caller record.ID, n uint32) record.ID { return record.Key(caller).With(uint64(n)).ID() }

// settleAdvice makes a repeat of each call to an advisor that a wrapper or a repeat lists, if
// another span lists one with its counts.
func (t *tree) settleAdvice() {
	if len(t.advice) == 0 {
		return
	}
	secondHand := t.takeSecondHandAdvice()
	isCounted := map[record.Usage]bool{}
	for _, position := range t.advice {
		isCounted[*t.nodes[position].Usage] = true
	}
	for _, positions := range secondHand {
		for _, position := range positions {
			if n := &t.nodes[position]; isCounted[*n.Usage] {
				n.Role = Repeat
			}
		}
		for _, position := range positions {
			isCounted[*t.nodes[position].Usage] = true
		}
	}
}

// takeSecondHandAdvice takes out of t.advice what each span lists that is not counted itself.
func (t *tree) takeSecondHandAdvice() (byCaller [][]int32) {
	for _, caller := range t.nodes {
		if caller.Role != Wrapper && caller.Role != Repeat && caller.Role != InnerCall {
			continue
		}
		var listed []int32
		for n := uint32(1); ; n++ {
			id := AdviceID(caller.ID, n)
			position, found := t.advice[id]
			if !found {
				break
			}
			listed = append(listed, position)
			delete(t.advice, id)
		}
		byCaller = append(byCaller, listed)
	}
	return byCaller
}

// setAdviceAside remembers the call to an advisor at a position, for settleAdvice.
func (t *tree) setAdviceAside(position int32) {
	if t.advice == nil {
		t.advice = map[record.ID]int32{}
	}
	t.advice[t.nodes[position].ID] = position
}
