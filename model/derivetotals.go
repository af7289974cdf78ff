package model

// maxSummedOnDemand is the size up to which a subtree's totals are added up when they are
// asked for. A larger one has a subtotal.
const maxSummedOnDemand = 64

func (t *tree) hasSubtotal(position int32) bool {
	return t.nodes[position].end-position > maxSummedOnDemand
}

// sumTotals totals a tree and its large subtrees, in one pass. Each span is added to the
// innermost subtotal around it, and each subtotal, once complete, to the one around that.
func (v *view) sumTotals(t *tree) {
	subtotals := emptySubtotals(t)
	next := 0            // the first subtotal that the pass has not come to
	var open []*subtotal // those that it is inside of, outermost first
	sum := &t.totals     // that of the innermost
	for position := range int32(len(t.nodes)) {
		if t.hasSubtotal(position) {
			open = append(open, &subtotals[next])
			sum = &subtotals[next].totals
			next++
		}
		v.addSpan(sum, t, position)
		for len(open) > 0 && t.nodes[open[len(open)-1].position].end == position+1 {
			complete := sum
			open = open[:len(open)-1]
			sum = &t.totals
			if len(open) > 0 {
				sum = &open[len(open)-1].totals
			}
			sum.Add(complete)
		}
	}
	if len(t.nodes) > 0 {
		t.totals.Traces = 1
	}
	if len(subtotals) > 0 {
		t.editExtras().subtotals = subtotals
	}
}

// emptySubtotals returns a subtotal of zero for each large subtree. It counts them first,
// since a deep tree has one for nearly every span.
func emptySubtotals(t *tree) []subtotal {
	if len(t.nodes) <= maxSummedOnDemand {
		return nil
	}
	var size int32
	for position := range int32(len(t.nodes)) {
		size += oneIf(t.hasSubtotal(position))
	}
	subtotals := make([]subtotal, 0, size)
	for position := range int32(len(t.nodes)) {
		if t.hasSubtotal(position) {
			subtotals = append(subtotals, subtotal{position: position})
		}
	}
	return subtotals
}
