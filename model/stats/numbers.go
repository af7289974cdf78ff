package stats

import (
	"context"
	"maps"
	"slices"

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
	var groups map[*Group]bool
	var lastFrom, lastTo int
	for score := range matches.Scores() {
		// The scores of one span come together.
		if from, to := score.Covers(); from != lastFrom || to != lastTo {
			groups = n.groupsBetween(matches, from, to)
			lastFrom = from
			lastTo = to
		}
		key := query.ScorePrefix + score.Key()
		n.total.Of(key).AddScore(score)
		for group := range groups {
			n.of(group).Of(key).AddScore(score)
		}
	}
}

func (n *numberTallies) groupsBetween(matches query.Matches, from, to int) map[*Group]bool {
	groups := map[*Group]bool{}
	for span := range matches.ShownBetween(from, to) {
		if matches.Has(span.Position()) {
			groups[&n.grouper.groupOf(matches.Number(span.Position()), span).Group] = true
		}
	}
	return groups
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
