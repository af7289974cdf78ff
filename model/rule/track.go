package rule

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// tracker remembers which breaches of one rule have been reported.
type tracker interface {
	// skip takes in changes as old data.
	skip(changes []change)
	// observe takes in changes and returns the new breaches. All has every trace's
	// samples, with the changes applied.
	observe(changes []change, all samplesByTrace) []breach
	// cross moves on to the store after a turnover, which lacks some samples.
	cross(turnover *model.Turnover, dropped []sample)
}

// breach is some samples that break a rule together.
type breach struct {
	samples   []sample
	windowEnd int64 // 0 unless they are a window
}

func newTracker(r *Rule) tracker {
	switch {
	case r.limitsEverySample():
		return &sampleTracker{rule: r, reported: map[sampleID]bool{}}
	case r.window > 0:
		return &windowTracker{rule: r, length: r.window.Nanoseconds(), ignored: map[sampleID]sample{}}
	}
	return &totalTracker{tally: tally{rule: r}, old: map[sampleID]float64{}}
}

// sampleTracker is for a limit that every sample must keep.
type sampleTracker struct {
	rule     *Rule
	reported map[sampleID]bool
}

func (t *sampleTracker) skip(changes []change) { t.observe(changes, nil) }

func (t *sampleTracker) observe(changes []change, _ samplesByTrace) []breach {
	var breaches []breach
	for _, c := range changes {
		for _, s := range c.after {
			if !t.rule.allows(s.value) && !t.reported[s.stableID()] {
				t.reported[s.stableID()] = true
				breaches = append(breaches, breach{samples: []sample{s}})
			}
		}
	}
	return breaches
}

// totalTracker is for a rule over all new data.
type totalTracker struct {
	old     map[sampleID]float64 // a sample is new unless it still has the value here
	tally   tally                // of the new samples
	dropped []sample             // those of the new samples whose spans are gone, merged
	broken  bool
}

func (t *totalTracker) skip(changes []change) {
	for _, c := range changes {
		t.tally.remove(t.appendNew(nil, c.before)...)
		for _, s := range c.after {
			t.old[s.stableID()] = s.value
		}
	}
}

func (t *totalTracker) observe(changes []change, all samplesByTrace) []breach {
	var samples []sample
	for _, c := range changes {
		samples = t.appendNew(samples[:0], c.before)
		t.tally.remove(samples...)
		samples = t.appendNew(samples[:0], c.after)
		t.tally.add(samples...)
	}
	wasBroken := t.broken
	t.broken = !t.tally.holds()
	if wasBroken || !t.broken {
		return nil
	}
	samples = append(samples[:0], t.dropped...)
	for _, ofTrace := range all {
		samples = t.appendNew(samples, ofTrace)
	}
	slices.SortFunc(samples, compareTimes)
	return []breach{{samples: samples}}
}

// appendNew appends those of samples that are not old data.
func (t *totalTracker) appendNew(to, samples []sample) []sample {
	for _, s := range samples {
		if value, ok := t.old[s.stableID()]; !ok || value != s.value {
			to = append(to, s)
		}
	}
	return to
}
