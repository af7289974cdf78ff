package model

func (v *view) timesOf(t *tree, position int32) (start, end int64) {
	if t.nodes[position].role.has(roleStretched) {
		s := t.stretchAt(position)
		return s.start, s.end
	}
	e := v.entryOf(t, position)
	return e.times(v.labels.At(e.labels).Flags)
}

// rollUp totals the tree, and keeps the totals of its large subtrees.
func (v *view) rollUp(t *tree) {
	isLarge := func(position int32) bool { return t.nodes[position].end-position > rollupSize }
	var rollups []rollup
	if len(t.nodes) > rollupSize {
		size := 0
		for position := range int32(len(t.nodes)) {
			size += int(count(isLarge(position)))
		}
		rollups = make([]rollup, 0, size)
	}
	var open []int // the rollups that the walk is inside of
	sum := &t.totals
	for position := int32(0); ; position++ {
		for len(open) > 0 && t.nodes[rollups[open[len(open)-1]].position].end == position {
			closed := sum
			if open, sum = open[:len(open)-1], &t.totals; len(open) > 0 {
				sum = &rollups[open[len(open)-1]].totals
			}
			sum.Add(closed)
		}
		if int(position) == len(t.nodes) {
			break
		}
		if isLarge(position) {
			rollups, open = append(rollups, rollup{position: position}), append(open, len(rollups))
			sum = &rollups[len(rollups)-1].totals
		}
		v.addSpan(sum, t, position)
	}
	if len(t.nodes) > 0 {
		t.totals.Traces = 1
	}
	if len(rollups) > 0 {
		t.extras().rollups = rollups
	}
}
