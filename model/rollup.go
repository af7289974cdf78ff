package model

import (
	"cmp"
	"slices"
)

// stretch gives stand-ins and elastic spans the time that their children cover.
func (v *view) stretch(t *tree) {
	elastic := func(position int32) bool {
		n := &t.nodes[position]
		return n.end > position+1 &&
			(!n.handle.stored() || v.labels.at(v.entryOf(t, position).labels).Flags.Has(Elastic|Synthetic))
	}
	size := 0
	for position := range int32(len(t.nodes)) {
		if elastic(position) {
			t.nodes[position].role |= roleStretched
			size++
		}
	}
	if size == 0 {
		return
	}
	t.stretches = make([]stretch, size)
	for position := int32(len(t.nodes)) - 1; size > 0; position-- {
		if !t.nodes[position].role.has(roleStretched) {
			continue
		}
		e := v.entryOf(t, position)
		whole := stretch{position: position}
		whole.start, whole.end = e.times(v.labels.at(e.labels).Flags)
		for child := position + 1; child < t.nodes[position].end; child = t.nodes[child].end {
			start, end := v.timesOf(t, t.stretches[size:], child)
			whole.start, whole.end = earliest(whole.start, cmp.Or(start, end)), max(whole.end, start, end)
		}
		size--
		t.stretches[size] = whole
	}
}

func (v *view) timesOf(t *tree, stretches []stretch, position int32) (start, end int64) {
	if t.nodes[position].role.has(roleStretched) {
		s := itemAt(stretches, position)
		return s.start, s.end
	}
	e := v.entryOf(t, position)
	return e.times(v.labels.at(e.labels).Flags)
}

// rollUp totals the tree, and keeps the totals of its large subtrees.
func (v *view) rollUp(t *tree) {
	isLarge := func(position int32) bool { return t.nodes[position].end-position > rollupSize }
	var rollups []rollup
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
	if rollups != nil {
		t.extras().rollups = slices.Clip(rollups)
	}
}
