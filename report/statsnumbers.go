package report

import (
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// numberColumns has the average of each number that was asked for or, if none was, of the
// first few scores. Those that were asked for always stay.
func numberColumns(s *stats.Stats) []StatsColumn {
	const listedScores, titleWidth = 3, 20
	keys := first(s.NumberKeys, listedScores)
	rank := 3
	if len(s.By.Measured) > 0 {
		keys = first(s.NumberKeys, len(s.By.Measured))
		rank = 0
	}
	var numbers []StatsColumn
	for _, key := range keys {
		title := termtext.Clip(strings.TrimPrefix(key, query.ScorePrefix), titleWidth)
		column := figure(title, func(g *stats.Group) string { return wording.Mean(g.Numbers[key]) })
		numbers = append(numbers, column.ranked(rank).longTitle("average "+key))
	}
	return numbers
}

// addNumbers describes each score and each number that was asked for, over the whole selection.
func (s statsReport) addNumbers(p *document.Page) {
	if len(s.NumberKeys) == 0 {
		return
	}
	table := document.Table{Columns: []document.Column{
		{Title: "key", Shrinks: true}, {Title: "count", Right: true}, {Title: "avg", Right: true},
		{Title: "min", Right: true, Rank: 2}, {Title: "p50", Right: true, Rank: 3}, {Title: "p95", Right: true, Rank: 1},
		{Title: "max", Right: true, Rank: 2}, {Title: "failed", Right: true},
	}}
	for _, key := range s.NumberKeys {
		n := s.Total.Numbers[key]
		row := []document.Cell{{Text: key}, {Text: wording.Count(n.Count)}}
		for _, number := range [...]float64{n.Mean, n.Min, n.P50, n.P95, n.Max} {
			row = append(row, document.Cell{Text: wording.If(n.Valued > 0, wording.Figure(number))})
		}
		failed := wording.SignScore + wording.Count(n.Failed) + " " + wording.Percent(n.FailedShare())
		table.Rows = append(table.Rows, append(row, document.Cell{Text: wording.If(n.Failed > 0, failed), Tone: termtext.Warning}))
	}
	p.Add(document.Gap{}, table)
}

// writeNumbers writes a group's member "numbers", if the selection has any.
func (s statsReport) writeNumbers(b *jsonwrite.Buffer, g *stats.Group) {
	if len(s.NumberKeys) == 0 {
		return
	}
	b.Key("numbers").BeginObject()
	for _, key := range s.NumberKeys {
		writeObject(b.EscapedKey(key), summaryMembers("", g.Numbers[key]))
	}
	b.EndObject()
}

// numberMembers are the columns of a group's numbers in a CSV, such as score.correct.avg.
func (s statsReport) numberMembers(g *stats.Group) []member {
	var members []member
	for _, key := range s.NumberKeys {
		members = append(members, summaryMembers(key+".", g.Numbers[key])...)
	}
	return members
}
