package stats

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
)

// groupAccumulator is a Group that spans are still being added to.
type groupAccumulator struct {
	Group
	traces, failedTraces traceCounter
	callSeconds          percentile.Samples
	stepSeconds          percentile.Samples // of the other spans, used only if there is no call
	measures             measureSamples
	// isNone says that the spans lack every key. They then have nothing in common, so
	// their steps are not timed.
	isNone bool
}

func newGroupAccumulator(values []query.Value) *groupAccumulator {
	hasValue := slices.ContainsFunc(values, func(v query.Value) bool { return v.Text != "" })
	return &groupAccumulator{Group: Group{Values: values}, isNone: len(values) > 0 && !hasValue}
}

// add adds a span. Unless hosted is nil, it also prices a local call at that tariff.
func (a *groupAccumulator) add(span model.Span, hosted model.Tariff) {
	errorsBefore := a.Errors
	outputBefore := a.Output
	a.AddSpan(span)
	trace := span.Trace().Key()
	if a.traces.isNew(trace) {
		a.Traces++
	}
	if a.Errors > errorsBefore && a.failedTraces.isNew(trace) {
		a.FailedTraces++
	}
	measures := query.CountedMeasures(span)
	if measures.Known&numberMeasureSet != 0 {
		a.measures.add(measures)
	}
	if span.IsCall() {
		a.addCall(span, a.Output-outputBefore, measures, hosted)
	}
}

func (a *groupAccumulator) addCall(span model.Span, output int64, measures model.SpanMeasures, hosted model.Tariff) {
	seconds, timed := query.SpanSeconds(span)
	if timed {
		a.callSeconds.Add(seconds)
	}
	a.PromptSeconds += float64(measures.Get(field.PromptTime).Seconds())
	generateTime := measures.Get(field.GenerateTime)
	a.GenerateSeconds += float64(generateTime.Seconds())

	if writing := query.WritingSeconds(generateTime, seconds); output > 0 && writing > 0 {
		a.timedOutput += output
		a.writingSeconds += writing
	}
	if hosted != nil && query.IsLocal(span) {
		dollars, _ := hosted.Cost(new(span.Charge()))
		a.HostedCost += dollars
	}
}

// timesSteps reports whether the group's latency may yet come from spans that are not calls.
func (a *groupAccumulator) timesSteps() bool { return a.Calls == 0 && !a.isNone }

// merge adds the accumulator of the same group from the next part of the spans.
func (a *groupAccumulator) merge(next *groupAccumulator) {
	a.addSums(&next.Group)
	a.Traces -= a.traces.merge(next.traces)
	a.FailedTraces -= a.failedTraces.merge(next.failedTraces)
	a.callSeconds.Merge(&next.callSeconds)
	a.stepSeconds.Merge(&next.stepSeconds)
	a.measures.merge(next.measures)
}

// isEmpty reports whether the group has only spans that are not counted, such as stand-ins.
func (a *groupAccumulator) isEmpty() bool { return a.Totals == model.Totals{Traces: a.Traces} }

// finish works out the group's percentiles, and lets go of the samples.
func (a *groupAccumulator) finish() {
	if a.Calls > 0 {
		a.Latency = latencyOf(&a.callSeconds)
	} else {
		a.Latency = latencyOf(&a.stepSeconds)
	}
	a.Measures = a.measures.summaries()
	*a = groupAccumulator{Group: a.Group}
}

// traceCounter tells distinct traces apart among spans that come one trace after another.
type traceCounter struct{ first, last model.TraceKey }

// isNew records a span's trace, and reports whether this is its first span.
func (c *traceCounter) isNew(trace model.TraceKey) bool {
	if c.last == trace {
		return false
	}
	c.last = trace
	if c.first == 0 {
		c.first = trace
	}
	return true
}

// merge continues with the counter of the next part of the spans. It returns how many
// traces both have counted: 1 if a trace straddles the parts, and otherwise 0.
func (c *traceCounter) merge(next traceCounter) (countedTwice int32) {
	if next.first == 0 {
		return 0
	}
	if !c.isNew(next.first) {
		countedTwice = 1
	}
	c.last = next.last
	return countedTwice
}
