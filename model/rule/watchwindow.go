package rule

import (
	"math"
	"slices"
	"sort"

	"github.com/tracewalk/tracewalk/model"
)

// windowTracker is for a rule over every window. Old data counts towards a window,
// unless it was already breaking the rule: then it would be blamed on whatever came next.
type windowTracker struct {
	rule     *Rule
	timeline []item
	ignored  map[itemID]item // such old data
	breaches []stretch       // the ends of the first and last broken window of each
}

type stretch struct{ from, to int64 }

// differing returns the items of c from the first that is not the same before and after.
func (c change) differing() (before, after []item) {
	same := 0
	for same < min(len(c.before), len(c.after)) && c.before[same] == c.after[same] {
		same++
	}
	return c.before[same:], c.after[same:]
}

// arrivals returns the times of new items, joining those no further apart than gap.
func arrivals(changes []change, gap int64) (stretches []stretch) {
	var times []int64
	for _, c := range changes {
		_, after := c.differing()
		for _, it := range after {
			times = append(times, it.at)
		}
	}
	slices.Sort(times)
	for _, at := range times {
		if last := len(stretches) - 1; last >= 0 && at-stretches[last].to <= gap {
			stretches[last].to = at
		} else {
			stretches = append(stretches, stretch{at, at})
		}
	}
	return stretches
}

func (t *windowTracker) skip(changes []change) {
	t.update(changes)
	if len(t.timeline) == 0 {
		return
	}
	last := t.timeline[len(t.timeline)-1].at
	recent := t.timeline[t.firstFrom(last-t.rule.window.Nanoseconds()+1):]
	var old tally
	if old.add(t.rule, 1, recent...); !old.holds(t.rule) {
		for _, it := range recent {
			t.ignored[it.identity()] = it
		}
		t.timeline = t.timeline[:len(t.timeline)-len(recent)]
	}
}

func (t *windowTracker) firstFrom(at int64) int {
	return sort.Search(len(t.timeline), func(i int) bool { return t.timeline[i].at >= at })
}

// update brings the timeline up to date, from the first time that changed.
func (t *windowTracker) update(changes []change) {
	from := int64(math.MaxInt64)
	changed := make(map[model.TraceKey]bool, len(changes))
	for _, c := range changes {
		changed[c.trace] = true
		before, after := c.differing()
		for _, rest := range [][]item{before, after} {
			if len(rest) > 0 {
				from = min(from, rest[0].at)
			}
		}
	}
	cut := t.firstFrom(from)
	t.timeline = t.timeline[:cut+len(slices.DeleteFunc(t.timeline[cut:], func(it item) bool { return changed[it.trace] }))]
	for _, c := range changes {
		for _, it := range c.after {
			if it.at >= from && t.ignored[it.identity()] != it {
				t.timeline = append(t.timeline, it)
			}
		}
	}
	slices.SortFunc(t.timeline[cut:], inOrder)
}

func (t *windowTracker) observe(changes []change, _ map[model.TraceKey][]item) (breaches []window) {
	t.update(changes)
	length := t.rule.window.Nanoseconds()
	for _, arrived := range arrivals(changes, length) {
		t.rule.slide(t.timeline[t.firstFrom(arrived.from-length):], func(w *window) bool {
			if w.end-arrived.to >= length {
				return false
			}
			if w.end >= arrived.from && !w.holds(t.rule) && t.begins(w.end) {
				breaches = append(breaches, *w)
			}
			return true
		})
	}
	return breaches
}

// begins notes a broken window, and reports whether no other was within a window of it.
func (t *windowTracker) begins(end int64) bool {
	length := t.rule.window.Nanoseconds()
	for i := len(t.breaches) - 1; i >= 0; i-- {
		if b := &t.breaches[i]; b.from-end <= length && end-b.to <= length {
			b.from, b.to = min(b.from, end), max(b.to, end)
			return false
		}
	}
	t.breaches = append(t.breaches, stretch{end, end})
	return true
}
