package count

import (
	"cmp"
	"slices"
)

// Timed is a trace or a span, with its first and last time.
type Timed[K any] struct {
	Key K
	Interval
}

// Timeline holds traces or spans, in order of both their starts and their ends.
type Timeline[K any] []Timed[K]

// NewTimeline orders items in place. It leaves out those that lie within an earlier one.
func NewTimeline[K any](items []Timed[K]) Timeline[K] {
	slices.SortStableFunc(items, func(a, b Timed[K]) int { return cmp.Compare(a.Start, b.Start) })
	kept := items[:0]
	for _, item := range items {
		if len(kept) == 0 || item.End > kept[len(kept)-1].End {
			kept = append(kept, item)
		}
	}
	return kept
}

// Nearest returns the item that is closest to a time, the earlier of two, or zero if there are none.
func (t Timeline[K]) Nearest(at int64) (key K) {
	if len(t) == 0 {
		return key
	}
	next, _ := slices.BinarySearchFunc(t, at, func(item Timed[K], at int64) int { return cmp.Compare(item.End, at) })
	if next == 0 {
		return t[next].Key
	}
	previous := t[next-1]
	if next == len(t) || at-previous.End <= t[next].Start-at {
		return previous.Key
	}
	return t[next].Key
}
