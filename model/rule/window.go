package rule

import (
	"iter"
	"slices"
	"sort"
)

// window is the samples whose times are in (end - Rule.window, end].
type window struct {
	end     int64
	samples []sample
	tally
}

// windows yields, in order, each distinct window that ends by the last sample and has
// enough samples to judge. The samples must be in order of time. The window that is
// yielded is reused, so copy it to keep it.
func (r *Rule) windows(samples []sample) iter.Seq[*window] {
	length := r.window.Nanoseconds()
	fewest := 1
	if r.rate != nil {
		fewest = fewestForRate
	}
	return func(yield func(*window) bool) {
		w := window{tally: tally{rule: r}}
		var first, next int // the window holds samples[first:next]
		for next < len(samples) {
			// Move on until the next sample enters or the first leaves, whichever is sooner.
			w.end = samples[next].at
			if first < next && w.end-samples[first].at > length {
				w.end = samples[first].at + length
			}
			for ; next < len(samples) && samples[next].at <= w.end; next++ {
				w.add(samples[next])
			}
			for ; first < next && w.end-samples[first].at >= length; first++ {
				w.remove(samples[first])
			}
			w.samples = samples[first:next]
			if w.count >= fewest && !yield(&w) {
				return
			}
		}
	}
}

// worstWindow returns the first of the windows that come closest to breaking the rule,
// or break it most. It is empty if no window has enough samples.
func (r *Rule) worstWindow(samples []sample) window {
	if r.aggregate == byRank {
		return r.worstWindowByRank(samples)
	}
	var worst window
	for w := range r.windows(samples) {
		if worst.count == 0 || r.isWorse(w.value(), worst.value()) {
			worst = *w
		}
	}
	return worst
}

// worstWindowByRank avoids sorting every window. A percentile is always the value of
// some sample, so it bisects those values for the worst that any window reaches.
func (r *Rule) worstWindowByRank(samples []sample) window {
	limits := slices.Compact(sortedValues(samples)) // best first
	trial := *r
	trial.operator = "<"
	if !r.isCeiling() {
		slices.Reverse(limits)
		trial.operator = ">"
	}
	var worst window
	sort.Search(len(limits), func(i int) (everyWindowHolds bool) {
		trial.limit = limits[i]
		for w := range trial.windows(samples) {
			if !w.holds() {
				worst = *w
				return false
			}
		}
		return true
	})
	return worst
}
