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

// The kinds of token that are not text, and may have a rate other than that of their part.
const (
	AudioInput = iota
	ImageInput
	VideoInput
	CachedAudio
	CachedImage
	AudioOutput
	ImageOutput
	VideoOutput
	MediaKinds // how many there are
)

// Prices is all that a list says of one model.
type Prices struct {
	// ContextWindow is in tokens, or 0 if it is unknown.
	ContextWindow uint32 `json:"window,omitempty"`
	// OtherUnit is set if the model is not billed by the token. It names the unit in the plural.
	OtherUnit string `json:"unit,omitempty"`
	// Standard has at least one row, and the first has no conditions.
	Standard Schedule `json:"rates"`
	// ServiceTiers has the rates of "batch", "flex", "priority" and the like.
	ServiceTiers map[string]Schedule `json:"tiers,omitempty"`
}

// Schedule is rows of rates, of which the last whose conditions hold is in force.
type Schedule []Rates

// Rates is what a model charges while all of some conditions hold.
type Rates struct {
	Since int64   `json:"since,omitempty"` // Unix seconds
	Daily *Window `json:"daily,omitempty"`
	Above uint32  `json:"above,omitempty"` // input tokens in the call, cache included

	// The rest is in dollars. Outside PerMillion, zero means that no rate is listed.
	PerMillion      [Parts]float64      `json:"mtok"`
	MediaPerMillion [MediaKinds]float64 `json:"media,omitzero"`
	PerRequest      float64             `json:"fee,omitempty"`
	PerWebSearch    float64             `json:"web,omitempty"`
	PerFileSearch   float64             `json:"file,omitempty"`
}

// Window is a part of each day, in seconds from midnight UTC. It includes From
// but not Until, and may wrap past midnight.
type Window struct {
	From  int64 `json:"from"`
	Until int64 `json:"until"`
}

// InForce returns the rates for a call with this much input at a time in Unix
// nanoseconds, or nil if there are none.
func (s Schedule) InForce(at int64, input uint32) *Rates {
	seconds := at / int64(time.Second)
	for i := len(s) - 1; i >= 0; i-- {
		if s[i].apply(seconds, input) {
			return &s[i]
		}
	}
	return nil
}

// Times returns a schedule in which every token costs factor times as much. Fees stay as they are.
func (s Schedule) Times(factor float64) Schedule {
	scaled := make(Schedule, len(s))
	for i, rates := range s {
		for part := range rates.PerMillion {
			rates.PerMillion[part] *= factor
		}
		for kind := range rates.MediaPerMillion {
			rates.MediaPerMillion[kind] *= factor
		}
		scaled[i] = rates
	}
	return scaled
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
