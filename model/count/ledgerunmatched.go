package count

import (
	"cmp"
	"slices"
)

// Rule: a row that matches no span is a call of its own, in the nearest trace of its run.
//
// An agent's log may leave out calls that its ledger has, such as retries. They were paid
// for, so they count, and they show with the request that was at work at the time.

// TimedTrace is a trace with its first and last time.
type TimedTrace struct {
	Key TraceKey
	Interval
}

// Timeline holds the traces of a run, in order of both their starts and their ends.
type Timeline []TimedTrace

// NewTimeline orders traces in place. It leaves out those that lie within an earlier one.
func NewTimeline(traces []TimedTrace) Timeline {
	slices.SortStableFunc(traces, func(a, b TimedTrace) int { return cmp.Compare(a.Start, b.Start) })
	kept := traces[:0]
	for _, trace := range traces {
		if len(kept) == 0 || trace.End > kept[len(kept)-1].End {
			kept = append(kept, trace)
		}
	}
	return kept
}

// Nearest returns the trace that is closest to a time, the earlier of two, or zero if there are none.
func (t Timeline) Nearest(at int64) TraceKey {
	if len(t) == 0 {
		return 0
	}
	next, _ := slices.BinarySearchFunc(t, at, func(trace TimedTrace, at int64) int { return cmp.Compare(trace.End, at) })
	if next == 0 {
		return t[next].Key
	}
	previous := t[next-1]
	if next == len(t) || at-previous.End <= t[next].Start-at {
		return previous.Key
	}
	return t[next].Key
}
