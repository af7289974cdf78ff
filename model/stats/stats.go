package stats

import (
	"cmp"
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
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
	Latest       int64 // when the last of those traces ended, or 0
	Groups       []*Group
	Order        Order // that of Groups
	// HasSteps reports whether some group has a value for its last key but no model
	// call, as the group of a tool does.
	HasSteps bool
	// HasAdditions reports whether the groups say what their tools added to contexts. They do
	// if tool is one of the keys.
	HasAdditions bool
	// Sessions describes the sessions by their ids. It is nil unless session is one of the keys.
	Sessions map[string]model.Session
	// NumberKeys lists the names of By.Measured, and then the key of each other score.
	NumberKeys []string
	// UnpricedModels names the models of the calls without a price.
	UnpricedModels []string
	// Doubts are those that bear on the selection.
	Doubts record.Doubts
	// HostedRates are those of Assumptions.Hosted for a small call today.
	HostedRates []model.Term

	// Warning points at a key that is no attribute of any span. It may be nil.
	Warning *query.SyntaxError
	// Unmeasured points at those of By.Measured that nothing has.
	Unmeasured []*query.SyntaxError
	// Unread says why the attributes of some spans could not be read, or is nil.
	Unread error
	// TooMany says that the groups would not fit in memory, or is nil. If it is set, there is only Total.
	TooMany error
}

// Summarise groups a selection, and sorts the groups in their DefaultOrder. It fails
// only when ctx ends.
func Summarise(ctx context.Context, selection *query.Selection, by Grouping, assumptions Assumptions) (*Stats, error) {
	columns, unread := selection.Columns(ctx, by.Keys(), by.zone)
	room := newGroupRoom()
	var additions map[model.Handle]contexts.Addition
	if by.Has("tool") {
		var err error
		additions, err = contexts.ReadAdditions(ctx, conversation.WithSessions(selection.Traces()))
		unread = cmp.Or(unread, err)
	}
	grouped, err := groupSpans(ctx, selection, func() *grouper {
		g := newGrouper(selection, columns, assumptions.Hosted, room)
		g.additions = additions
		return g
	})
	if err != nil {
		return nil, err
	}
	s := &Stats{
		By:             by,
		Assumptions:    assumptions,
		UnpricedModels: grouped.unpriced.Names(selection.Snapshot()),
		Doubts:         selection.Doubts(),
		Unread:         unread,
		HasAdditions:   additions != nil,
		TooMany:        room.err(),
	}
	s.addGroups(grouped.groups, selection.Parts())
	s.countTraces(selection)
	s.addNumbers(ctx, selection, grouped)
	s.describeSessions(selection.Snapshot())
	if selection.IsEverything() {
		s.addDropped(selection.Snapshot())
	}
	if assumptions.Hosted != nil {
		smallCall := model.Charge{Usage: record.Usage{Input: 1, Output: 1}}
		s.HostedRates = assumptions.Hosted.Explain(smallCall).Terms
	}
	for i, column := range columns {
		if _, isScore := query.ScoreNamed(by.keys[i].Text); isScore {
			s.Warning = cmp.Or(query.NoSuchScore(by.keys[i], selection.Snapshot()), s.Warning)
		} else if column.IsUnknownAttribute() && s.Total.Spans > 0 {
			s.Warning = query.NoSuchAttribute(by.keys[i], query.LabelNames())
		}
	}
	if s.TooMany != nil {
		s.Groups = nil
	}
	s.Sort(s.DefaultOrder())
	return s, nil
}

// groupSpans groups the parts of a selection at the same time, and merges the results.
func groupSpans(ctx context.Context, selection *query.Selection, newGrouper func() *grouper) (*grouper, error) {
	groupers := make([]*grouper, selection.Parts())
	err := selection.WalkParts(ctx, func(part int) query.Visitor {
		groupers[part] = newGrouper()
		return groupers[part].add
	})
	if err != nil {
		return nil, err
	}
	for _, next := range groupers[1:] {
		groupers[0].merge(next)
	}
	return groupers[0], nil
}

// addGroups sums the groups into Total, and finishes them on some goroutines.
func (s *Stats) addGroups(groups []*groupAccumulator, workers int) {
	groups = slices.DeleteFunc(groups, (*groupAccumulator).isEmpty)
	var callSeconds percentile.Samples
	var measures measureSamples
	s.Groups = make([]*Group, len(groups))
	for i, group := range groups {
		s.Groups[i] = &group.Group
		s.HasSteps = s.HasSteps || group.isStep()
		s.Total.addSums(&group.Group)
		callSeconds.Merge(&group.callSeconds)
		measures.merge(group.measures)
	}
	s.Total.Latency = latencyOf(&callSeconds)
	s.Total.Measures = measures.summaries()

	parallel.Run(workers, func(worker int) {
		from := len(groups) * worker / workers
		to := len(groups) * (worker + 1) / workers
		for _, group := range groups[from:to] {
			group.finish()
		}
	})
}

// countTraces sets the figures about whole traces. They cannot be summed from the
// groups, because a trace may be in several.
func (s *Stats) countTraces(selection *query.Selection) {
	s.Total.Traces = 0
	s.Total.FailedTraces = 0
	var durations percentile.Samples
	for matches := range selection.Matches() {
		trace := matches.Trace()
		s.Total.Traces++
		if trace.Totals().Errors > 0 && matches.Totals().Errors > 0 {
			s.Total.FailedTraces++
		}
		s.Latest = max(s.Latest, trace.End())
		if seconds, ok := query.TraceSeconds(trace); ok {
			durations.Add(seconds)
		}
	}
	s.TraceLatency = latencyOf(&durations)
}

// addDropped accounts for the spans that a live store has let go.
func (s *Stats) addDropped(snapshot *model.Snapshot) {
	if dropped := snapshot.Dropped(); dropped.Spans > 0 {
		values := slices.Repeat([]query.Value{{Text: "(dropped)", Class: field.Safe}}, len(s.By.keys))
		s.Groups = append(s.Groups, &Group{Values: values, Totals: dropped, Dropped: true})
	}
	// The store's own sum includes them, and is the same to the last digit however the
	// spans are grouped.
	s.Total.Totals = snapshot.Totals()
}
