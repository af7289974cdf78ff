package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// StatsColumn is one measure in a table of groups.
type StatsColumn struct {
	Column
	Order stats.Order // the order that sorts by it, if any
	// Rank says which columns give way in a narrow table: the highest first, and never 0.
	Rank int
	Cell func(*stats.Group) Cell
}

// KeyTitles are the headings of the keys' columns. That of a time names the zone.
func KeyTitles(s *stats.Stats) []string {
	titles := s.By.Keys()
	for i := range titles {
		if s.By.IsTime(i) && s.Latest != 0 {
			titles[i] += " (" + wording.Zone(s.Latest) + ")"
		}
	}
	return titles
}

// StatsColumns lists the measures of some stats, for a screen of some width. With a
// width of 0, counts are written in full. A cell with nothing to say is empty.
func StatsColumns(s *stats.Stats, width int) []StatsColumn {
	const narrow = 120
	number, barWidth, compact := wording.Count[int64], 10, width > 0 && width < narrow
	if width > 0 {
		number, barWidth = wording.Tokens[int64], min(max(width/12, 6, (width-narrow)/2), 40)
	}
	right := func(title string, rank int, order stats.Order, text func(*stats.Group) string) StatsColumn {
		return StatsColumn{Column{Title: title, Right: true}, order, rank, func(g *stats.Group) Cell { return Cell{Text: text(g)} }}
	}
	ofCalls := func(text func(*stats.Group) string) func(*stats.Group) string {
		return func(g *stats.Group) string { return wording.If(g.Calls > 0, text(g)) }
	}
	part := func(title string, rank int, count func(*stats.Group) int64) StatsColumn {
		return right(title, rank, "", func(g *stats.Group) string { return wording.If(count(g) > 0, number(count(g))) })
	}
	spansRank := 6
	if s.HasSteps {
		spansRank = 1 // they are all that such a group has
	}
	columns := []StatsColumn{
		right("spans", spansRank, "", func(g *stats.Group) string { return wording.Count(g.Spans) }),
		right("calls", 0, "calls", ofCalls(func(g *stats.Group) string { return wording.Count(g.Calls) })),
		right("input", 0, "input", ofCalls(func(g *stats.Group) string { return number(g.Input) })),
		part("new", 14, func(g *stats.Group) int64 { return g.NewInput() * min(s.Total.CacheRead+s.Total.CacheWrite, 1) }),
		part("cached", 9, func(g *stats.Group) int64 { return g.CacheRead }),
		part("written", 15, func(g *stats.Group) int64 { return g.CacheWrite }),
		right("hit", 5, "cache", func(g *stats.Group) string {
			return wording.If(s.Total.CacheRead > 0 && g.Input > 0, wording.Percent(g.CacheHitRate()))
		}),
		right("output", 0, "output", ofCalls(func(g *stats.Group) string { return number(g.Output) })),
		part("reasoning", 12, func(g *stats.Group) int64 { return g.Reasoning }),
		right("cost", 0, "cost", func(g *stats.Group) string { return wording.CostsOf(s.Total.Totals).Cost(g.Totals) }),
	}
	columns = append(columns, assumedColumns(s.Assumptions)...)
	return slices.Concat(columns, []StatsColumn{
		right("share", 4, "", func(g *stats.Group) string { return wording.If(s.Share(g) > 0, wording.Percent(s.Share(g))) }),
		{Rank: 2, Cell: func(g *stats.Group) Cell {
			return Cell{wording.If(g != &s.Total, chart.Bar(s.Share(g), barWidth)), termtext.Accent}
		}},
		right("time", 6, "seconds", func(g *stats.Group) string { return wording.Seconds(g.Latency.Sum) }),
		right("tok/s", 10, "", func(g *stats.Group) string {
			return wording.If(g.TokensPerSecond() > 0, wording.Decimal(g.TokensPerSecond(), 1))
		}),
		right("p50", 8, "", func(g *stats.Group) string { return wording.Seconds(g.Latency.P50) }),
		right("p95", 3, "p95", func(g *stats.Group) string { return wording.Seconds(g.Latency.P95) }),
		right("p99", 11, "", func(g *stats.Group) string { return wording.Seconds(g.Latency.P99) }),
	}, problemColumns(compact))
}

// problemColumns gives each kind of problem a count and a rate, or if compact, all of them one column.
func problemColumns(compact bool) []StatsColumn {
	if compact {
		return []StatsColumn{{Column{Title: "problems"}, "errors", 1, func(g *stats.Group) Cell {
			if badges := wording.TotalsBadges(g.Totals); len(badges) > 0 {
				return Cell{termtext.Style{}.Badges(badges), badges[0].Tone}
			}
			return Cell{}
		}}}
	}
	return []StatsColumn{
		rateColumn("errors", "errors", wording.SignError, termtext.Error, func(g *stats.Group) (int32, float64) { return g.Errors, g.SpanErrorRate() }),
		rateColumn("cut off", "", wording.SignTruncated, termtext.Warning, func(g *stats.Group) (int32, float64) { return g.Truncated, g.LengthRate() }),
		rateColumn("filtered", "", wording.SignFiltered, termtext.Warning, func(g *stats.Group) (int32, float64) { return g.Filtered, g.FilteredRate() }),
	}
}

func rateColumn(title string, order stats.Order, sign string, tone termtext.Tone, of func(*stats.Group) (int32, float64)) StatsColumn {
	return StatsColumn{Column{Title: title, Right: true}, order, 1, func(g *stats.Group) Cell {
		count, rate := of(g)
		return Cell{wording.If(count > 0, sign+wording.Tokens(count)+" "+wording.Percent(rate)), tone}
	}}
}

func assumedColumns(a stats.Assumptions) (columns []StatsColumn) {
	add := func(wanted bool, title string, text func(*stats.Group) string) {
		if wanted {
			columns = append(columns, StatsColumn{Column: Column{Title: title, Right: true}, Cell: func(g *stats.Group) Cell {
				return Cell{Text: wording.If(g.Calls > 0, text(g))}
			}})
		}
	}
	add(a.Hosted != nil, "if hosted", func(g *stats.Group) string { return wording.If(g.Local > 0, wording.Dollars(g.HostedCost)) })
	add(a.HasEnergy, "Wh", func(g *stats.Group) string { return wording.ThreeDigits(a.WattHours(g.Totals)) })
	add(a.HasGrid, "g CO2e", func(g *stats.Group) string { return wording.ThreeDigits(a.Grams(g.Totals)) })
	return columns
}

// FitColumns returns the columns that have something to say about groups and fit in
// width, with the cells that each needs. A width of 0 has no limit. The column of
// the given order stays whatever its rank.
func FitColumns(columns []StatsColumn, groups []*stats.Group, width int, order stats.Order) (fitted []StatsColumn, widths []int) {
	needs := make([]int, len(columns))
	for i, column := range columns {
		for _, g := range groups {
			needs[i] = max(needs[i], termtext.Width(column.Cell(g).Text))
		}
	}
	rank := func(i int) int {
		if columns[i].Order == order {
			return 0
		}
		return columns[i].Rank
	}
	byRank := make([]int, len(columns))
	for i := range byRank {
		byRank[i] = i
	}
	slices.SortStableFunc(byRank, func(a, b int) int { return rank(a) - rank(b) })
	used := 0
	for _, i := range byRank {
		if needs[i] == 0 {
			continue
		}
		needs[i] = max(needs[i], termtext.Width(columns[i].Title))
		if width == 0 || rank(i) == 0 || used+needs[i]+len(columnGap) <= width {
			used += needs[i] + len(columnGap)
		} else {
			needs[i] = 0
		}
	}
	for i, need := range needs {
		if need > 0 {
			fitted, widths = append(fitted, columns[i]), append(widths, need)
		}
	}
	return fitted, widths
}

// statsTable has a row for each group and one for the total.
func statsTable(s *stats.Stats, policy privacy.Policy, columns []StatsColumn) *Table {
	table, keys := new(Table), KeyTitles(s)
	for _, key := range keys {
		table.Columns = append(table.Columns, Column{Title: key, Shrinks: true})
	}
	for _, column := range columns {
		table.Columns = append(table.Columns, column.Column)
	}
	for _, g := range withTotal(s) {
		row := make([]Cell, len(keys), len(table.Columns))
		for i, text := range policy.GroupValues(s.By, g) {
			if row[i].Text = text; g.Values[i].Text == "" {
				row[i].Tone = termtext.Muted
			}
		}
		for _, column := range columns {
			row = append(row, column.Cell(g))
		}
		if g == &s.Total {
			row[0].Text = "total"
			for i := range row {
				row[i].Tone = termtext.Strong
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func withTotal(s *stats.Stats) []*stats.Group { return append(slices.Clip(s.Groups), &s.Total) }
