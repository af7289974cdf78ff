package stats

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Stats is a selection in groups. Each span is in exactly one, so they add up to Total.
type Stats struct {
	By          Grouping
	Assumptions Assumptions
	// Total is all of the selection. Its Latency is that of the model calls.
	Total Group
	// TraceLatency is that of the whole traces that have a selected span.
	TraceLatency Latency
	Latest       int64 // the end of the last of them, or 0
	Groups       []*Group
	Order        Order // that of Groups
	// HasSteps reports whether a group with a value for its last key has no model call, as a tool's has none.
	HasSteps bool
	// UnpricedModels names the models of the calls without a price.
	UnpricedModels []string
	// HostedRates are those of Assumptions.Hosted for a small call today.
	HostedRates []model.Term

	// Doubt points at a key that is no attribute of any span. It may be nil.
	Doubt *query.SyntaxError
	// Unread says why the attributes of some spans could not be read, or is nil.
	Unread error
}

// Summarise groups a selection, in the order of time if that is the first key,
// and else with the largest share first. It fails only when ctx ends.
func Summarise(ctx context.Context, s *query.Selection, by Grouping, assumptions Assumptions) (*Stats, error) {
	columns, unread := s.Columns(ctx, by.Keys(), by.zone)
	sorters := make([]*sorter, s.Parts())
	err := s.WalkParts(ctx, func(part int) query.Visitor {
		sorters[part] = newSorter(s, columns, assumptions.Hosted)
		return sorters[part].add
	})
	if err != nil {
		return nil, err
	}
	for _, next := range sorters[1:] {
		sorters[0].join(next)
	}
	stats := &Stats{By: by, Assumptions: assumptions, Unread: unread}
	stats.close(sorters[0].piles, len(sorters))
	stats.addTraces(s)
	stats.UnpricedModels = sorters[0].unpriced.Names(s.Snapshot())
	if assumptions.Hosted != nil {
		stats.HostedRates = assumptions.Hosted.Explain(model.Charge{Usage: record.Usage{Input: 1, Output: 1}}).Terms
	}
	if s.IsEverything() {
		stats.addDropped(s.Snapshot())
	}
	for i, c := range columns {
		if c.IsUnknownAttribute() && stats.Total.Spans > 0 {
			stats.Doubt = query.NoSuchAttribute(by.keys[i], query.LabelNames())
		}
	}
	stats.Sort(stats.DefaultOrder())
	return stats, nil
}

// close turns the piles into groups, and sums them.
func (s *Stats) close(piles []*pile, workers int) {
	var calls percentile.Samples
	var measures measureSamples
	s.Groups = make([]*Group, 0, len(piles))
	for _, p := range piles {
		if p.Totals == (model.Totals{Traces: p.Traces}) {
			continue // it has only spans that are not counted
		}
		s.Groups = append(s.Groups, &p.Group)
		s.Total.add(&p.Group)
		s.HasSteps = s.HasSteps || p.Calls == 0 && len(p.Values) > 0 && p.Values[len(p.Values)-1].Text != ""
		calls.Merge(&p.calls)
		measures.merge(p.measures)
	}
	s.Total.Measures = measures.summaries()
	s.Total.Latency = latencyOf(&calls)
	parallel.Run(workers, func(worker int) {
		for _, p := range piles[len(piles)*worker/workers : len(piles)*(worker+1)/workers] {
			if p.Latency = latencyOf(&p.calls); p.Calls == 0 {
				p.Latency = latencyOf(&p.others)
			}
			p.Measures = p.measures.summaries()
			p.measures = nil
			p.calls, p.others = percentile.Samples{}, percentile.Samples{}
		}
	})
}

func (s *Stats) addTraces(selection *query.Selection) {
	var durations percentile.Samples
	s.Total.Traces, s.Total.FailedTraces = 0, 0
	for matches := range selection.Matches() {
		s.Total.Traces++
		s.Latest = max(s.Latest, matches.Trace().End())
		s.Total.FailedTraces += one(matches.Trace().Totals().Errors > 0 && matches.Totals().Errors > 0)
		if seconds, ok := query.TraceSeconds(matches.Trace()); ok {
			durations.Add(seconds)
		}
	}
	s.TraceLatency = latencyOf(&durations)
}

// addDropped accounts for the traces that a live store has let go.
func (s *Stats) addDropped(snapshot *model.Snapshot) {
	if dropped := snapshot.Dropped(); dropped.Traces > 0 {
		values := slices.Repeat([]query.Value{{"(dropped)", field.Safe}}, len(s.By.keys))
		s.Groups = append(s.Groups, &Group{Values: values, Totals: dropped, Dropped: true})
	}
	// The store's own sum is the same to the last digit however the spans are grouped.
	s.Total.Totals = snapshot.Totals()
}

// Measure is what shares are of.
type Measure uint8

// Shares go by cost; where nothing costs money, by tokens; and with no tokens, by spans.
const (
	ByCost Measure = iota
	ByTokens
	BySpans
)

func (m Measure) String() string { return [...]string{"cost", "tokens", "spans"}[m] }

// Of returns the measure of some totals.
func (m Measure) Of(t *model.Totals) float64 {
	return [...]float64{t.Cost, float64(t.Tokens()), float64(t.Spans)}[m]
}

// Measure returns what the shares of these stats are of.
func (s *Stats) Measure() Measure { return measureOf(&s.Total.Totals) }

func measureOf(t *model.Totals) Measure {
	switch {
	case t.Cost > 0:
		return ByCost
	case t.Tokens() > 0:
		return ByTokens
	}
	return BySpans
}

// Share is the group's part of the total, by Measure.
func (s *Stats) Share(g *Group) float64 {
	return ratio(s.Measure().Of(&g.Totals), s.Measure().Of(&s.Total.Totals))
}

// InputShare is the group's part of all input tokens.
func (s *Stats) InputShare(g *Group) float64 { return ratio(g.Input, s.Total.Input) }

// OutputShare is the group's part of all output tokens.
func (s *Stats) OutputShare(g *Group) float64 { return ratio(g.Output, s.Total.Output) }
