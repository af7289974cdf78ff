package report

import (
	"math"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// addScores says how each score moved.
func (d diffReport) addScores(p *document.Page) {
	if len(d.Scores) == 0 {
		return
	}
	table := document.Table{Columns: []document.Column{
		{Title: "Score", Shrinks: true},
		{Title: "Average", Right: true},
		{Title: "Change", Right: true},
		{Title: "Failed", Right: true},
		{Title: "Scored", Right: true, Rank: 1},
	}}
	for _, change := range d.Scores {
		table.Rows = append(table.Rows, []document.Cell{
			{Text: change.Key},
			bothSides(change, wording.Mean),
			{Text: scoreMove(change)},
			failedCell(change),
			bothSides(change, func(s query.Summary) string { return wording.Count(s.Count) }),
		})
	}
	p.Add(document.Gap{}, table)
}

// bothSides gives a figure before and after, or only once if they read the same.
func bothSides(change analysis.ScoreChange, figure func(query.Summary) string) document.Cell {
	return changeCell(figure(change.Before), figure(change.After))
}

// scoreMove has no tone, since the good direction of a number is unknown.
func scoreMove(change analysis.ScoreChange) string {
	by, isKnown := change.Change()
	switch {
	case !isKnown || by == 0:
		return ""
	case by > 0:
		return "+" + wording.Figure(by)
	}
	return "-" + wording.Figure(math.Abs(by))
}

func failedCell(change analysis.ScoreChange) document.Cell {
	if change.Before.Failed+change.After.Failed == 0 {
		return document.Cell{}
	}
	cell := bothSides(change, func(s query.Summary) string { return wording.If(s.Count > 0, wording.Percent(s.FailedShare())) })
	switch {
	case change.Before.Count == 0 || change.After.Count == 0:
	case change.After.FailedShare() > change.Before.FailedShare():
		cell.Tone = termtext.Warning
	case change.After.FailedShare() < change.Before.FailedShare():
		cell.Tone = termtext.Good
	}
	return cell
}

func (d diffReport) writeScores(b *jsonwrite.Buffer) {
	b.Key("scores").BeginArray()
	for _, change := range d.Scores {
		b.BeginObject()
		b.Key("name").Text(change.Key)
		writeObject(b.Key("before"), summaryMembers("", change.Before))
		writeObject(b.Key("after"), summaryMembers("", change.After))
		by, isKnown := change.Change()
		writeMembers(b, member{"change", valueIf(isKnown, numberValue(by))})
		b.EndObject()
	}
	b.EndArray()
}

// summaryMembers are the figures of a score or an attribute. With no values, most are null.
func summaryMembers(prefix string, s query.Summary) []member {
	figure := func(key string, number float64) member {
		return member{prefix + key, valueIf(s.Valued > 0, numberValue(number))}
	}
	return []member{
		{prefix + "count", wholeValue(s.Count)},
		{prefix + "failed", wholeValue(s.Failed)},
		figure("avg", s.Mean), figure("min", s.Min), figure("p50", s.P50), figure("p95", s.P95), figure("max", s.Max), figure("sum", s.Sum),
	}
}
