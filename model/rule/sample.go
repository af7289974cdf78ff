package rule

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// sample is what a rule measured in one span, or in one whole trace.
type sample struct {
	sampleID
	at     int64 // when the span or trace ended, or 0 if that is unknown
	value  float64
	weight float64 // its part in the divisor of a mean
	others int     // how many more samples were merged into it; see Rule.merge
}

type sampleID struct {
	trace model.TraceKey
	span  model.Handle // 0 for a whole trace
	score record.Key   // tells apart the scores of one span or trace
}

// stableID returns an id that stays the same when the span moves to another trace.
func (s sample) stableID() sampleID {
	if s.span != 0 {
		return sampleID{span: s.span, score: s.score}
	}
	return s.sampleID
}

// compareTimes orders samples by time, and those of one time as they arrived.
func compareTimes(a, b sample) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Or(cmp.Compare(a.span, b.span), cmp.Compare(a.trace, b.trace), cmp.Compare(a.score, b.score))
}

// inTimeOrder drops the samples that have no time and sorts the rest, in place.
func inTimeOrder(samples []sample) []sample {
	samples = slices.DeleteFunc(samples, func(s sample) bool { return s.at == 0 })
	slices.SortFunc(samples, compareTimes)
	return samples
}

// What a rule takes one sample from, as a message names it.
const (
	perTrace = "trace"
	perSpan  = "span"
	perCall  = "call"
	perScore = "score"
)

// SampleKind names what the rule takes one sample from: "trace", "span", "call" or "score".
//
// A rule without a filter is about whole traces, wherever a trace has a value. The
// exception is a sum of spans' values: it is the same either way, and spans say more
// exactly when it was spent.
func (r *Rule) SampleKind() string {
	if r.rate != nil {
		return r.rate.sampleKind
	}
	addsUp := r.metric.OfTrace != nil
	aboutTraces := r.metric == query.Duration || addsUp && r.aggregate != bySum
	switch {
	case r.metric.Score != "":
		return perScore
	case aboutTraces && r.where == nil:
		return perTrace
	case r.metric.OnlyCalls:
		return perCall
	}
	return perSpan
}

// expectedSamples estimates how many samples the spans with these totals give.
func (r *Rule) expectedSamples(totals model.Totals) int32 {
	switch r.SampleKind() {
	case perTrace, perScore:
		return totals.Traces
	case perCall:
		return totals.Calls
	}
	return totals.Spans
}

// appendSamples appends what the rule measures in one trace.
func (r *Rule) appendSamples(samples []sample, matches query.Matches) []sample {
	trace := matches.Trace()
	if r.SampleKind() == perScore {
		return r.appendScores(samples, matches)
	}
	if r.SampleKind() == perTrace {
		if value, ok := r.measureTrace(matches); ok {
			id := sampleID{trace: trace.Key()}
			samples = append(samples, sample{sampleID: id, at: trace.End(), value: value, weight: 1})
		}
		return samples
	}
	for span := range matches.Spans() {
		if value, weight := r.measureSpan(span); weight > 0 && !query.IsStandIn(span) {
			id := sampleID{trace: trace.Key(), span: span.Handle()}
			samples = append(samples, sample{sampleID: id, at: cmp.Or(span.End(), span.Start()), value: value, weight: weight})
		}
	}
	return samples
}

// appendScores takes a sample from each score, at the time when what it rates ended.
func (r *Rule) appendScores(samples []sample, matches query.Matches) []sample {
	trace := matches.Trace()
	for score := range matches.ScoresNamed(r.metric.Score) {
		value, hasValue := score.Value()
		if !hasValue {
			continue
		}
		s := sample{sampleID: sampleID{trace: trace.Key(), score: score.Identity()}, at: trace.End(), value: value, weight: 1}
		if !score.OfTrace() {
			span := score.Span()
			s.span = span.Handle()
			s.at = cmp.Or(span.End(), span.Start())
		}
		samples = append(samples, s)
	}
	return samples
}

func (r *Rule) measureTrace(matches query.Matches) (float64, bool) {
	switch {
	case r.rate != nil:
		return oneIf(matches.Totals().Errors > 0), true
	case r.metric == query.Duration:
		return query.TraceSeconds(matches.Trace())
	}
	return r.metric.OfTrace(matches)
}

func (r *Rule) measureSpan(span model.Span) (value, weight float64) {
	if r.rate != nil {
		return r.rate.ofSpan(span)
	}
	value, ok := r.metric.OfSpan(span)
	return value, oneIf(ok)
}
