package stats

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/query"
)

// Group is the spans that share a value for each key of a grouping.
type Group struct {
	Values []query.Value
	// Totals.Traces counts the traces that have a span here, so unlike the other
	// sums it does not add up across groups.
	model.Totals
	FailedTraces int32 // traces with an error in this group

	// Latency is that of the group's model calls, or of its spans if it has no call.
	Latency Latency
	// PromptSeconds and GenerateSeconds are a local model server's own figures.
	PromptSeconds, GenerateSeconds float64
	// Measures summarises those of query.NumberMeasures that some span here has, in order.
	Measures []MeasureSummary
	// Numbers has a summary for those of Stats.NumberKeys that the group has.
	Numbers map[string]query.Summary
	// HostedCost is what the local calls would cost at Assumptions.Hosted.
	HostedCost float64
	// Added is the tokens that the group's tools put into contexts. CarriedCost is what later calls
	// paid to be sent them, and so is part of those calls' Cost. Both need Stats.HasAdditions.
	Added       int64
	CarriedCost float64
	// AddedEstimates is the part of Added that is estimated.
	AddedEstimates int64
	// CarriedUnpriced says that CarriedCost leaves out calls that have no price.
	CarriedUnpriced bool
	// Dropped marks the group that stands for traces which a live store has let go.
	Dropped bool

	// The output tokens of the calls that were timed, and the time that they took.
	timedOutput    int64
	writingSeconds float64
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

// ratio returns 0 for a share of nothing.
func ratio[T int | int32 | int64 | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// isStep reports whether the group has a value for its last key but no model call.
func (g *Group) isStep() bool {
	return g.Calls == 0 && len(g.Values) > 0 && g.Values[len(g.Values)-1].Text != ""
}

// addAddition adds what one of the group's tools put into a context.
func (g *Group) addAddition(a contexts.Addition) {
	g.Added += a.Tokens
	g.CarriedCost += a.Cost
	g.CarriedUnpriced = g.CarriedUnpriced || a.Unpriced
	if a.Estimated {
		g.AddedEstimates += a.Tokens
	}
}

// addSums adds the sums of other. Percentiles and Measures need the samples, so it leaves them out.
func (g *Group) addSums(other *Group) {
	g.Add(&other.Totals)
	g.FailedTraces += other.FailedTraces
	g.PromptSeconds += other.PromptSeconds
	g.GenerateSeconds += other.GenerateSeconds
	g.HostedCost += other.HostedCost
	g.Added += other.Added
	g.AddedEstimates += other.AddedEstimates
	g.CarriedCost += other.CarriedCost
	g.CarriedUnpriced = g.CarriedUnpriced || other.CarriedUnpriced
	g.timedOutput += other.timedOutput
	g.writingSeconds += other.writingSeconds
}
