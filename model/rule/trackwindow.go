package rule

import (
	"math"
	"slices"
	"sort"

	"github.com/tracewalk/tracewalk/model"
)

// windowTracker is for a rule over every window. Old data counts towards a window,
// unless it was already breaking the rule: that breach would be blamed on whatever came next.
type windowTracker struct {
	rule     *Rule
	length   int64               // of a window, in nanoseconds
	timeline []sample            // of every trace, in order of time
	ignored  map[sampleID]sample // the old data that was breaking the rule
	// reported has, for each breach, the ends of its first and last broken window.
	reported []interval
}

// interval is the times from one to another, both included.
type interval struct{ from, to int64 }

func (t *windowTracker) skip(changes []change) {
	t.updateTimeline(changes)
	if len(t.timeline) == 0 {
		return
	}
	end := t.timeline[len(t.timeline)-1].at
	start := t.indexAt(end - t.length + 1)
	lastWindow := tally{rule: t.rule}
	lastWindow.add(t.timeline[start:]...)
	if lastWindow.holds() {
		return
	}
	for _, s := range t.timeline[start:] {
		t.ignored[s.stableID()] = s
	}
	t.timeline = t.timeline[:start]
}

// observe judges only the windows that hold a new sample.
func (t *windowTracker) observe(changes []change, _ samplesByTrace) []breach {
	t.updateTimeline(changes)
	var breaches []breach
	for _, arrived := range arrivals(changes, t.length) {
		for w := range t.rule.windows(t.timeline[t.indexAt(arrived.from-t.length):]) {
			if w.end-arrived.to >= t.length {
				break
			}
			if w.end < arrived.from || w.holds() {
				continue
			}
			if isNew := t.recordBroken(w.end); isNew {
				breaches = append(breaches, breach{samples: w.samples, windowEnd: w.end})
			}
		}
	}
	return breaches
}

// indexAt returns the index in the timeline of the first sample at or after a time.
func (t *windowTracker) indexAt(at int64) int {
	return sort.Search(len(t.timeline), func(i int) bool { return t.timeline[i].at >= at })
}

// updateTimeline rebuilds the timeline from the earliest time that changed.
func (t *windowTracker) updateTimeline(changes []change) {
	earliest := int64(math.MaxInt64)
	changed := make(map[model.TraceKey]bool, len(changes))
	for _, c := range changes {
		changed[c.trace] = true
		before, after := c.fromFirstDifference()
		if len(before) > 0 {
			earliest = min(earliest, before[0].at)
		}
		if len(after) > 0 {
			earliest = min(earliest, after[0].at)
		}
	}
	start := t.indexAt(earliest)
	unchanged := slices.DeleteFunc(t.timeline[start:], func(s sample) bool { return changed[s.trace] })
	t.timeline = t.timeline[:start+len(unchanged)]
	for _, c := range changes {
		for _, s := range c.after {
			if s.at >= earliest && t.ignored[s.stableID()] != s {
				t.timeline = append(t.timeline, s)
			}
		}
	}
	slices.SortFunc(t.timeline[start:], compareTimes)
}

// recordBroken records the end of a broken window. It belongs to an earlier breach if
// it is within one window's length of it, and otherwise begins a new one.
func (t *windowTracker) recordBroken(end int64) (isNew bool) {
	for i := len(t.reported) - 1; i >= 0; i-- {
		earlier := &t.reported[i]
		if earlier.from-end <= t.length && end-earlier.to <= t.length {
			earlier.from = min(earlier.from, end)
			earlier.to = max(earlier.to, end)
			return false
		}
	}
	t.reported = append(t.reported, interval{from: end, to: end})
	return true
}

// fromFirstDifference returns both lists of samples without their common start.
func (c change) fromFirstDifference() (before, after []sample) {
	same := 0
	for same < min(len(c.before), len(c.after)) && c.before[same] == c.after[same] {
		same++
	}
	return c.before[same:], c.after[same:]
}

// arrivals returns the times of the new samples, in order, joining those that are no
// further apart than gap.
func arrivals(changes []change, gap int64) []interval {
	var times []int64
	for _, c := range changes {
		_, after := c.fromFirstDifference()
		for _, s := range after {
			times = append(times, s.at)
		}
	}
	slices.Sort(times)
	var intervals []interval
	for _, at := range times {
		if last := len(intervals) - 1; last >= 0 && at-intervals[last].to <= gap {
			intervals[last].to = at
		} else {
			intervals = append(intervals, interval{from: at, to: at})
		}
	}
	return intervals
}
