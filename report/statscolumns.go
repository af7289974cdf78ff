package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// StatsColumn is one figure in a table of groups.
type StatsColumn struct {
	document.Column
	Order stats.Order // the order that sorts by it, if any
	// Cell is empty where there is nothing to say.
	Cell func(*stats.Group) document.Cell

	only document.Audience
}

// roomyWidth is the least width of a line that has a column for each kind of problem.
const roomyWidth = 120

// StatsColumns lists the figures of some stats, for the user's screen of some width.
// With a width of 0, counts are written in full.
func StatsColumns(s *stats.Stats, width int) []StatsColumn {
	return statsColumns(s, document.Medium{Audience: document.Owner, Width: width})
}

// statsColumns lists the figures for a medium. A report for others has the shares of
// input and output, and plain seconds that can be added up.
func statsColumns(s *stats.Stats, medium document.Medium) []StatsColumn {
	all := slices.Concat(
		spendingColumns(s, medium.Width),
		additionColumns(s, medium.Width),
		assumedColumns(s.Assumptions),
		numberColumns(s),
		shareColumns(s, medium.Width),
		timeColumns(),
		measureColumns(s),
		problemColumns(medium.Width),
	)
	return slices.DeleteFunc(all, func(c StatsColumn) bool { return c.only != document.Anyone && c.only != medium.Audience })
}

// figure declares a column of numbers.
func figure(title string, text func(*stats.Group) string) StatsColumn {
	return StatsColumn{
		Column: document.Column{Title: title, Right: true},
		Cell:   func(g *stats.Group) document.Cell { return document.Cell{Text: text(g)} },
	}
}

// callFigure is a figure that only a group with calls has.
func callFigure(title string, text func(*stats.Group) string) StatsColumn {
	return figure(title, func(g *stats.Group) string { return wording.If(g.Calls > 0, text(g)) })
}

func (c StatsColumn) ranked(rank int) StatsColumn {
	c.Rank = rank
	return c
}

func (c StatsColumn) sorts(order stats.Order) StatsColumn {
	c.Order = order
	return c
}

func (c StatsColumn) longTitle(title string) StatsColumn {
	c.LongTitle = title
	return c
}

func (c StatsColumn) onlyFor(audience document.Audience) StatsColumn {
	c.only = audience
	return c
}

func spendingColumns(s *stats.Stats, width int) []StatsColumn {
	tokens := wording.Count[int64]
	if width > 0 {
		tokens = wording.Tokens[int64]
	}
	part := func(title string, count func(*stats.Group) int64) StatsColumn {
		return figure(title, func(g *stats.Group) string { return wording.If(count(g) > 0, tokens(count(g))) })
	}
	share := func(title string, of func(*stats.Group) float64) StatsColumn {
		return figure(title, func(g *stats.Group) string { return wording.If(g.Tokens() > 0, wording.Percent(of(g))) })
	}
	newInput := func(g *stats.Group) int64 {
		if s.Total.CacheRead+s.Total.CacheWrite == 0 {
			return 0 // the column would repeat the input
		}
		return g.NewInput()
	}
	hitRate := func(g *stats.Group) string {
		return wording.If(s.Total.CacheRead > 0 && g.Input > 0, wording.Percent(g.CacheHitRate()))
	}
	spans := figure("spans", func(g *stats.Group) string { return wording.Count(g.Spans) })
	namesCalls := func(g *stats.Group) bool {
		return g.Calls > 0 && len(g.Values) > 0 && g.Values[len(g.Values)-1].Text != ""
	}
	switch {
	case s.HasSteps && !slices.ContainsFunc(s.Groups, namesCalls): // the rows have no other figure, so it stays
	case s.HasSteps:
		spans = spans.ranked(1) // a group of steps has no other count
	default:
		spans = spans.ranked(6).onlyFor(document.Owner)
	}
	tokensRank := 0
	if s.Sessions != nil {
		tokensRank = 1 // a narrow line needs their room for the titles
	}
	return []StatsColumn{
		spans,
		callFigure("calls", func(g *stats.Group) string { return wording.Count(g.Calls) }).sorts("calls"),
		callFigure("input", func(g *stats.Group) string { return tokens(g.Input) }).ranked(tokensRank).sorts("input").longTitle("input tokens"),
		share("input share", s.InputShare).onlyFor(document.Others),
		part("new", newInput).ranked(14).onlyFor(document.Owner),
		part("cached", func(g *stats.Group) int64 { return g.CacheRead }).ranked(9),
		part("written", func(g *stats.Group) int64 { return g.CacheWrite }).ranked(15).longTitle("cache writes"),
		figure("hit", hitRate).ranked(5).sorts("cache").longTitle("cache hits"),
		callFigure("output", func(g *stats.Group) string { return tokens(g.Output) }).ranked(tokensRank).sorts("output").longTitle("output tokens"),
		share("output share", s.OutputShare).onlyFor(document.Others),
		part("reasoning", func(g *stats.Group) int64 { return g.Reasoning }).ranked(12),
		figure("cost", func(g *stats.Group) string { return wording.CostsOf(s.Total.Totals).Cost(g.Totals) }).sorts("cost"),
	}
}

// additionColumns say what tools put into contexts, and what carrying that cost.
func additionColumns(s *stats.Stats, width int) []StatsColumn {
	added := func(g *stats.Group) string {
		const notable = 20 // as one part in so many
		sign := wording.If(g.AddedEstimates*notable > g.Added, wording.SignEstimate)
		if width > 0 {
			return wording.If(g.Added > 0, sign+wording.Tokens(g.Added))
		}
		return wording.If(g.Added > 0, sign+wording.Count(g.Added))
	}
	carried := func(g *stats.Group) string {
		paid := model.Totals{Calls: 1, Cost: g.CarriedCost}
		if g.CarriedUnpriced {
			paid.Unpriced = 1
		}
		return wording.If(g.CarriedCost > 0 || g.CarriedUnpriced, wording.CostsOf(s.Total.Totals).Cost(paid))
	}
	if !s.HasAdditions {
		return nil
	}
	return []StatsColumn{figure("added", added).longTitle("added tokens"), figure("carried", carried).longTitle("carried cost")}
}

// assumedColumns are the figures that rest on what the user gave.
func assumedColumns(a stats.Assumptions) []StatsColumn {
	var assumed []StatsColumn
	if a.Hosted != nil {
		assumed = append(assumed, callFigure("if hosted", func(g *stats.Group) string {
			return wording.If(g.Local > 0, wording.Dollars(g.HostedCost))
		}))
	}
	if a.HasEnergy {
		assumed = append(assumed, callFigure("Wh", func(g *stats.Group) string { return wording.ThreeDigits(a.WattHours(g.Totals)) }))
	}
	if a.HasGrid {
		assumed = append(assumed, callFigure("g CO2e", func(g *stats.Group) string { return wording.ThreeDigits(a.Grams(g.Totals)) }))
	}
	return assumed
}

func shareColumns(s *stats.Stats, width int) []StatsColumn {
	percent := func(g *stats.Group) string { return wording.If(s.Share(g) > 0, wording.Percent(s.Share(g))) }
	bar := func(g *stats.Group) document.Cell {
		if g == &s.Total {
			return barCell(0, 0)
		}
		return barCell(s.Share(g), shareBarWidth(width))
	}
	return []StatsColumn{
		figure("share", percent).ranked(4).longTitle("share of " + s.Basis().String()),
		{Column: document.Column{Bar: true, Rank: 2}, Cell: bar},
	}
}

// shareBarWidth gives a bar a twelfth of the line, or half of what a wide line has to spare.
func shareBarWidth(line int) int {
	const piped, narrowest, widest = 10, 6, 40
	if line == 0 {
		return piped
	}
	return min(max(line/12, (line-roomyWidth)/2, narrowest), widest)
}

func timeColumns() []StatsColumn {
	seconds := func(g *stats.Group) string { return wording.If(g.Latency.Sum > 0, wording.Decimal(g.Latency.Sum, 2)) }
	speed := func(g *stats.Group) string {
		return wording.If(g.TokensPerSecond() > 0, wording.Decimal(g.TokensPerSecond(), 1))
	}
	return []StatsColumn{
		figure("time", func(g *stats.Group) string { return wording.Seconds(g.Latency.Sum) }).ranked(6).sorts("seconds").onlyFor(document.Owner),
		figure("seconds", seconds).onlyFor(document.Others),
		figure("tok/s", speed).ranked(10).longTitle("tokens/s"),
		figure("p50", func(g *stats.Group) string { return wording.Seconds(g.Latency.P50) }).ranked(8),
		figure("p95", func(g *stats.Group) string { return wording.Seconds(g.Latency.P95) }).ranked(3).sorts("p95"),
		figure("p99", func(g *stats.Group) string { return wording.Seconds(g.Latency.P99) }).ranked(11),
	}
}

// measureColumns has a column for each measure that some span has: the median of a
// length of time, or the sum of a count.
func measureColumns(s *stats.Stats) []StatsColumn {
	var measures []StatsColumn
	for _, total := range s.Total.Measures {
		row := total.Measure.Row()
		isTime := row.Quantity == field.Seconds
		column := figure(row.Title+wording.If(isTime, " p50"), func(g *stats.Group) string {
			summary, ok := g.Summary(total.Measure)
			if isTime {
				return wording.Seconds(summary.Latency.P50)
			}
			return wording.If(ok, wording.Count(int64(summary.Sum)))
		})
		measures = append(measures, column.ranked(7))
	}
	return measures
}

// problemColumns gives each kind of problem a count and a rate. In a narrow line they
// share one column of counts.
func problemColumns(width int) []StatsColumn {
	if width > 0 && width < roomyWidth {
		return []StatsColumn{{Column: document.Column{Title: "problems", Rank: 1}, Order: "errors", Cell: problemsCell}}
	}
	errors := func(g *stats.Group) (int32, float64) { return g.Errors, g.SpanErrorRate() }
	truncated := func(g *stats.Group) (int32, float64) { return g.Truncated, g.LengthRate() }
	filtered := func(g *stats.Group) (int32, float64) { return g.Filtered, g.FilteredRate() }
	return []StatsColumn{
		rateColumn("errors", wording.KindBadge(analysis.Error), errors).sorts("errors"),
		rateColumn("cut off", wording.KindBadge(analysis.Truncated), truncated),
		rateColumn("filtered", wording.KindBadge(analysis.Filtered), filtered),
	}
}

func problemsCell(g *stats.Group) document.Cell {
	badges := wording.TotalsBadges(g.Totals)
	if len(badges) == 0 {
		return document.Cell{}
	}
	return document.Cell{Text: termtext.Style{}.Badges(badges), Tone: badges[0].Tone}
}

func rateColumn(title string, sign termtext.Badge, countAndRate func(*stats.Group) (int32, float64)) StatsColumn {
	return StatsColumn{
		Column: document.Column{Title: title, Right: true, Rank: 1},
		Cell: func(g *stats.Group) document.Cell {
			count, rate := countAndRate(g)
			text := sign.Text + wording.Tokens(count) + " " + wording.Percent(rate)
			return document.Cell{Text: wording.If(count > 0, text), Tone: sign.Tone}
		},
	}
}
