package query

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
)

// Group is the spans that share a value for each key of a grouping.
type Group struct {
	Values []Value
	// Totals.Traces counts the traces that have a span here, so unlike the other
	// sums it does not add up across groups.
	model.Totals
	FailedTraces int32 // traces with an error in this group

	// Latency is that of the group's model calls, or of its spans if it has no call.
	Latency Latency
	// PromptSeconds and GenerateSeconds are a local model server's own figures.
	PromptSeconds, GenerateSeconds float64
	// HostedCost is what the local calls would cost at Assumptions.Hosted.
	HostedCost float64
	// Dropped marks the group that stands for traces which are no longer held.
	Dropped bool

	timedOutput    int64
	writingSeconds float64
}

// Latency describes some durations, in seconds. Percentiles are by nearest rank.
type Latency struct {
	Count                   int
	Sum, P50, P95, P99, Max float64
}

// Key joins the group's values as they may be shown, as in "planner / llama3.2".
func (g *Group) Key() string {
	names := make([]string, len(g.Values))
	for i, value := range g.Values {
		names[i] = value.String()
	}
	return strings.Join(names, " / ")
}

// CacheHitRate is the share of input tokens that were read from a cache.
func (g *Group) CacheHitRate() float64 { return ratio(g.CacheRead, g.Input) }

// TokensPerSecond is the speed of output, over the calls that were timed.
func (g *Group) TokensPerSecond() float64 { return ratio(float64(g.timedOutput), g.writingSeconds) }

// ErrorRate is the share of the group's traces that have an error in it.
func (g *Group) ErrorRate() float64 { return ratio(g.FailedTraces, g.Traces) }

// SpanErrorRate is the share of spans that failed.
func (g *Group) SpanErrorRate() float64 { return ratio(g.Errors, g.Spans) }

// LengthRate is the share of model calls that were cut off.
func (g *Group) LengthRate() float64 { return ratio(g.Truncated, max(g.Calls, g.Truncated)) }

// FilteredRate is the share of model calls whose answer was filtered.
func (g *Group) FilteredRate() float64 { return ratio(g.Filtered, max(g.Calls, g.Filtered)) }

func ratio[T int | int32 | int64 | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// add adds the sums of other, but not its percentiles.
func (g *Group) add(other *Group) {
	g.Add(&other.Totals)
	g.FailedTraces += other.FailedTraces
	g.PromptSeconds += other.PromptSeconds
	g.GenerateSeconds += other.GenerateSeconds
	g.HostedCost += other.HostedCost
	g.timedOutput += other.timedOutput
	g.writingSeconds += other.writingSeconds
}

// Assumptions put a price on what has none. They all come from the user.
type Assumptions struct {
	// Hosted is the tariff of the model HostedName, for pricing local calls. It may be nil.
	Hosted     model.Tariff
	HostedName string
	// InputWh and OutputWh are watt-hours per thousand tokens, if HasEnergy.
	InputWh, OutputWh float64
	HasEnergy         bool
	// Grid is grams of CO2e per kilowatt-hour, if HasGrid.
	Grid    float64
	HasGrid bool
}

// WattHours is the energy that some tokens took.
func (a Assumptions) WattHours(t model.Totals) float64 {
	return (float64(t.Input)*a.InputWh + float64(t.Output)*a.OutputWh) / 1000
}

// Grams is the CO2e of WattHours.
func (a Assumptions) Grams(t model.Totals) float64 { return a.WattHours(t) / 1000 * a.Grid }

// pile is a Group that is still being added to.
type pile struct {
	Group
	traces, failed traceRun
	calls, others  samples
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
	p.Traces += p.traces.see(span.Trace().Key())
	if p.Errors > errors {
		p.FailedTraces += p.failed.see(span.Trace().Key())
	}
}

func (p *pile) addCall(span model.Span, hosted model.Tariff) {
	seconds, timed := secondsOf(span)
	if timed {
		p.calls.add(seconds)
	}
	timing := span.Timing()
	p.PromptSeconds += float64(timing.Prompt)
	p.GenerateSeconds += float64(timing.Generate)
	if output, writing := span.Usage().Output, writingSeconds(timing, seconds); output > 0 && writing > 0 {
		p.timedOutput += int64(output)
		p.writingSeconds += writing
	}
	if hosted != nil && isLocal(span) {
		dollars, _ := hosted.Cost(span.Charge())
		p.HostedCost += dollars
	}
}

// join adds the pile of the spans that came next.
func (p *pile) join(next *pile) {
	p.add(&next.Group)
	p.Traces -= p.traces.join(next.traces)
	p.FailedTraces -= p.failed.join(next.failed)
	p.calls.join(&next.calls)
	p.others.join(&next.others)
}

// TokensPerSecond is the speed of one call's output, or 0 if it was not timed.
func TokensPerSecond(span model.Span) float64 {
	seconds, _ := secondsOf(span)
	return ratio(float64(span.Usage().Output), writingSeconds(span.Timing(), seconds))
}
