package rule

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/percentile"
)

// A tally knows whether a rule holds for some items, which may come and go.
type tally struct {
	count, allowed int
	sum, weight    float64
}

// add counts items in, or with a sign of -1, out.
func (t *tally) add(r *Rule, sign int, items ...item) {
	for _, it := range items {
		t.count += sign
		t.sum += float64(sign) * it.value
		t.weight += float64(sign) * it.weight
		if r.form == ranked && r.allows(it.value) {
			t.allowed += sign
		}
	}
	if t.count == 0 {
		*t = tally{} // sheds the rounding
	}
}

// value is what a rule that is not ranked measures.
func (t *tally) value(r *Rule) float64 {
	if r.form == summing {
		return t.sum
	}
	return ratio(t.sum, t.weight)
}

// holds needs no sorting: a percentile is under a limit when enough of the items are.
func (t *tally) holds(r *Rule) bool {
	switch {
	case t.count == 0:
		return true
	case r.form != ranked:
		return r.allows(t.value(r))
	case r.isCeiling():
		return t.allowed >= percentile.Rank(r.percent, t.count)
	}
	return t.allowed > t.count-percentile.Rank(r.percent, t.count)
}

// valueOf is what the rule measures over items, of which there are some.
func (r *Rule) valueOf(items []item) float64 {
	if r.form == ranked {
		return sortedValues(items)[percentile.Rank(r.percent, len(items))-1]
	}
	var t tally
	t.add(r, 1, items...)
	return t.value(r)
}

func sortedValues(items []item) []float64 {
	values := make([]float64, len(items))
	for i, it := range items {
		values[i] = it.value
	}
	slices.Sort(values)
	return values
}

// A window is the items that ended after end less the rule's window, up to end.
type window struct {
	end   int64
	items []item
	tally
}

// slide visits each distinct window that ends by the last item and has enough items
// to judge, until visit returns false. Items are in order of time.
func (r *Rule) slide(items []item, visit func(*window) bool) {
	var w window
	length := r.window.Nanoseconds()
	for first, next := 0, 0; next < len(items); {
		if w.end = items[next].at; first < next && w.end-items[first].at > length {
			w.end = items[first].at + length
		}
		for ; next < len(items) && items[next].at <= w.end; next++ {
			w.add(r, 1, items[next])
		}
		for ; first < next && w.end-items[first].at >= length; first++ {
			w.add(r, -1, items[first])
		}
		w.items = items[first:next]
		if w.count > 0 && (r.rate == nil || w.count >= fewestForRate) && !visit(&w) {
			return
		}
	}
}

// timed drops the items that have no time, and sorts the rest.
func timed(items []item) []item {
	items = slices.DeleteFunc(items, func(it item) bool { return it.at == 0 })
	slices.SortFunc(items, inOrder)
	return items
}
