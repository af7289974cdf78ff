package list

import "time"

// The parts of a call's tokens that can each have their own rate.
const (
	Input = iota
	CacheRead
	CacheWrite
	CacheWriteHour
	Output
	Reasoning
	Parts // how many there are
)

// Rates is what a model charges while all of some conditions hold.
type Rates struct {
	Since      int64          `json:"since,omitempty"` // Unix seconds
	Daily      *Window        `json:"daily,omitempty"`
	Above      uint32         `json:"above,omitempty"` // input tokens in the call, cache included
	PerMillion [Parts]float64 `json:"mtok"`            // dollars
	Fee        float64        `json:"fee,omitempty"`   // dollars per call
}

// Window is a part of each day, in seconds from midnight UTC. It includes From
// but not Until, and may wrap past midnight.
type Window struct {
	From  int64 `json:"from"`
	Until int64 `json:"until"`
}

// InForce picks the rates for a call with this much input at a time in Unix
// nanoseconds: the last whose conditions hold, or else the first.
func InForce(rates []Rates, at int64, input uint32) *Rates {
	seconds := at / int64(time.Second)
	for i := len(rates) - 1; i > 0; i-- {
		if rates[i].apply(seconds, input) {
			return &rates[i]
		}
	}
	return &rates[0]
}

// apply reports whether the conditions hold for a call at a time in Unix seconds.
func (r *Rates) apply(seconds int64, input uint32) bool {
	largeEnough := r.Above == 0 || input > r.Above
	begun := r.Since == 0 || seconds >= r.Since
	return largeEnough && begun && r.Daily.includes(seconds)
}

// includes reports whether a time in Unix seconds is in the window. A nil window is the whole day.
func (w *Window) includes(seconds int64) bool {
	if w == nil {
		return true
	}
	const secondsPerDay = 24 * 60 * 60
	clock := seconds % secondsPerDay
	if w.From <= w.Until {
		return w.From <= clock && clock < w.Until
	}
	return w.From <= clock || clock < w.Until
}
