package stats

import (
	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
)

// pile is a Group that is still being added to.
type pile struct {
	Group
	traces, failed traceRun
	calls, others  percentile.Samples
	measures       measureSamples
	unnamed        bool // every value is None, so its spans have nothing in common to time
}

// traceRun counts distinct traces among spans that come a trace at a time.
type traceRun struct{ first, last model.TraceKey }

// see returns 1 for the first span of a trace, else 0.
func (r *traceRun) see(trace model.TraceKey) int32 {
	if r.last == trace {
		return 0
	}
	if r.last = trace; r.first == 0 {
		r.first = trace
	}
	return 1
}

// join continues the run with the next one, and returns 1 if they share a trace.
func (r *traceRun) join(next traceRun) int32 {
	if next.first == 0 {
		return 0
	}
	shared := 1 - r.see(next.first)
	r.last = next.last
	return shared
}

func (p *pile) addSpan(span model.Span) {
	errors := p.Errors
	p.AddSpan(span)
	p.measures.add(span)
	p.Traces += p.traces.see(span.Trace().Key())
	if p.Errors > errors {
		p.FailedTraces += p.failed.see(span.Trace().Key())
	}
}

func (p *pile) addCall(span model.Span, hosted model.Tariff) {
	seconds, timed := query.SpanSeconds(span)
	if timed {
		p.calls.Add(seconds)
	}
	timing := span.Measures()
	p.PromptSeconds += float64(timing[field.PromptTime].Seconds())
	p.GenerateSeconds += float64(timing[field.GenerateTime].Seconds())
	if output, writing := span.Usage().Output, query.WritingSeconds(timing, seconds); output > 0 && writing > 0 {
		p.timedOutput += int64(output)
		p.writingSeconds += writing
	}
	if hosted != nil && query.IsLocal(span) {
		dollars, _ := hosted.Cost(span.Charge())
		p.HostedCost += dollars
	}
}

// join adds the pile of the spans that came next.
func (p *pile) join(next *pile) {
	p.add(&next.Group)
	p.Traces -= p.traces.join(next.traces)
	p.FailedTraces -= p.failed.join(next.failed)
	p.measures.merge(next.measures)
	p.calls.Merge(&next.calls)
	p.others.Merge(&next.others)
}
