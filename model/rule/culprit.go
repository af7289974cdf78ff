package rule

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Culprit is a trace that helped to break a rule.
type Culprit struct {
	// Span is the worst of the trace's measured spans, or its root if the trace was measured whole.
	Span model.Span
	// Value is the trace's part in a sum or a rate, or else its worst value.
	Value float64
}

const mostCulprits = 5

// contribution is what one trace did to break a rule.
type contribution struct {
	worst sample
	value float64 // as in Culprit
}

// culprits returns the traces whose samples did most to break the rule, worst first.
func (r *Rule) culprits(snapshot *model.Snapshot, samples []sample) []Culprit {
	contributions := r.contributions(samples)
	slices.SortStableFunc(contributions, func(a, b contribution) int {
		if r.isCeiling() {
			return cmp.Compare(b.value, a.value)
		}
		return cmp.Compare(a.value, b.value)
	})
	var culprits []Culprit
	for _, c := range contributions[:min(len(contributions), mostCulprits)] {
		if trace, ok := snapshot.TraceByKey(c.worst.trace); ok {
			culprits = append(culprits, Culprit{Span: spanOf(trace, c.worst.span), Value: c.value})
		}
	}
	return culprits
}

// contributions gathers the samples that are to blame, by trace.
func (r *Rule) contributions(samples []sample) []contribution {
	var contributions []contribution
	indexOf := map[model.TraceKey]int{}
	for _, s := range samples {
		wasDropped := s.trace == 0
		if wasDropped || !r.blames(s) {
			continue
		}
		index, known := indexOf[s.trace]
		if !known {
			index = len(contributions)
			indexOf[s.trace] = index
			contributions = append(contributions, contribution{worst: s})
		}
		c := &contributions[index]
		if r.isWorse(s.value, c.worst.value) {
			c.worst = s
		}
		if r.addsSamples() {
			c.value += s.value
		} else {
			c.value = c.worst.value
		}
	}
	return contributions
}

// addsSamples reports whether the limit applies to a sum of samples, so that it makes
// no sense to compare a single one with it.
func (r *Rule) addsSamples() bool { return r.aggregate == bySum || r.rate != nil }

// blames reports whether a sample helped to break the rule. None is to blame for a sum
// or a rate that is too low.
func (r *Rule) blames(s sample) bool {
	if r.addsSamples() {
		return r.isCeiling() && s.value != 0
	}
	return !r.allows(s.value)
}

// spanOf returns the span of a sample, or the root for a sample of the whole trace.
func spanOf(trace model.Trace, handle model.Handle) model.Span {
	if handle == 0 {
		return trace.Root()
	}
	return trace.Span(max(trace.Locate(handle)[0], 0))
}
