package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// numberTallies gathers the scores of a selection, and the metrics that were asked for, by
// key and by group.
type numberTallies struct {
	grouper *grouper
	total   query.Tallies
	byGroup map[*Group]query.Tallies
}

// addNumbers sets NumberKeys, and the Numbers of the total and of each group.
func (s *Stats) addNumbers(ctx context.Context, selection *query.Selection, grouped *grouper) {
	n := numberTallies{grouper: grouped, total: query.Tallies{}, byGroup: map[*Group]query.Tallies{}}
	for _, metric := range s.By.Measured {
		if slices.Contains(s.NumberKeys, metric.Name) {
			continue
		}
		s.NumberKeys = append(s.NumberKeys, metric.Name)
		reading := selection.Read(ctx, metric)
		s.Doubts.AddAll(reading.Doubts)
		if reading.Missing != nil {
			s.Unmeasured = append(s.Unmeasured, reading.Missing)
		}
		if reading.Unread != nil {
			s.Unread = reading.Unread
		}
		if metric.Score == "" {
			n.addSpans(selection, reading.Metric)
		}
	}
	if selection.Snapshot().HasScores() {
		for matches := range selection.Matches() {
			n.addScores(matches)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(n.total)) {
		if !slices.Contains(s.NumberKeys, key) {
			s.NumberKeys = append(s.NumberKeys, key)
		}
	}
	s.Total.Numbers = summariesOf(n.total)
	for group, tallies := range n.byGroup {
		group.Numbers = summariesOf(tallies)
	}
}

func (n *numberTallies) addSpans(selection *query.Selection, metric *query.Metric) {
	for matches := range selection.Matches() {
		for span := range matches.Spans() {
			if value, ok := metric.OfSpan(span); ok && !query.IsStandIn(span) {
				group := n.grouper.groupOf(matches.Number(span.Position()), span)
				n.total.Of(metric.Name).Add(value)
				n.of(&group.Group).Of(metric.Name).Add(value)
			}
		}
	}
}

// addScores counts each score of a trace once in the total, and once in each group that
// has a span which it covers.
func (n *numberTallies) addScores(matches query.Matches) {
	waiting := slices.SortedStableFunc(matches.Scores(), outerFirst)
	if len(waiting) == 0 {
		return
	}
	for _, score := range waiting {
		n.total.Of(query.ScorePrefix + score.Key()).AddScore(score)
	}
	var covering []model.Score  // outermost first
	reached := map[*Group]int{} // the position after each group's latest span
	for span := range matches.Spans() {
		position := span.Position()
		for len(covering) > 0 && endOf(covering[len(covering)-1]) <= position {
			covering = covering[:len(covering)-1]
		}
		for len(waiting) > 0 && waiting[0].Span().Position() <= position {
			covering = append(covering, waiting[0])
			waiting = waiting[1:]
		}
		group := &n.grouper.groupOf(matches.Number(position), span).Group
		for _, score := range slices.Backward(covering) {
			if score.Span().Position() < reached[group] {
				break // it covered that span too, as did those around it
			}
			n.of(group).Of(query.ScorePrefix + score.Key()).AddScore(score)
		}
		reached[group] = position + 1
	}
}

func endOf(score model.Score) int {
	_, to := score.Covers()
	return to
}

// outerFirst orders scores so that each comes before those that cover a part of what it does.
func outerFirst(a, b model.Score) int {
	return cmp.Or(cmp.Compare(a.Span().Position(), b.Span().Position()), cmp.Compare(endOf(b), endOf(a)))
}

func (n *numberTallies) of(group *Group) query.Tallies {
	if n.byGroup[group] == nil {
		n.byGroup[group] = query.Tallies{}
	}
	return n.byGroup[group]
}

func summariesOf(tallies query.Tallies) map[string]query.Summary {
	summaries := make(map[string]query.Summary, len(tallies))
	for key, tally := range tallies {
		summaries[key] = tally.Summary()
	}
	return summaries
}
