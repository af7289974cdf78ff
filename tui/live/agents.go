package live

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

func (v *View) agentLines(height int) []string {
	if height == 0 {
		return nil
	}
	columns, groups := v.agentColumns().fit(v.env.Width-1), v.board.Agents.Groups
	lines := []string{columns.heading(v.env, v.env.Width)}
	shown := len(groups)
	if shown >= height {
		shown = max(height-2, 1)
	}
	for _, g := range groups[:shown] {
		lines = append(lines, view.Row(v.env.Theme, columns.row(g), v.env.Width, false))
	}
	if more := len(groups) - shown; more > 0 {
		lines = append(lines, v.env.Theme.Muted.Render("  and "+report.Count(more)+" that spent less"))
	}
	return view.Fill(lines, height)
}

type group = *stats.Group

func (v *View) agentColumns() table[group] {
	t, stats := v.env.Theme, v.board.Agents
	total, longest := &stats.Total, 0
	for _, g := range stats.Groups[:min(len(stats.Groups), v.env.Height)] {
		longest = max(longest, report.Width(report.Clip(g.Key(), 40)))
	}
	seconds := func(title string, rank int, of func(group) float64) table[group] {
		return keepIf(of(total) > 0, number(title, 8, rank, func(g group) string { return report.Seconds(of(g)) }))
	}
	return slices.Concat(
		table[group]{
			words(stats.By.String(), min(max(longest+1, 9), 12), max(longest+2, 24), 0, func(g group, width int) string {
				return t.Series(v.colourOf(g.Values[0].Text)).Render(report.Clip(g.Key(), width))
			}),
			number("calls", 7, 1, func(g group) string { return report.Tokens(g.Calls) }),
		},
		v.shareColumns("in", t.Input, func(g group) int64 { return g.Input }),
		v.shareColumns("out", t.Output, func(g group) int64 { return g.Output }),
		keepIf(total.CacheRead > 0, number("cached", 9, 7, func(g group) string { return report.Percent(g.CacheHitRate()) })),
		keepIf(total.TokensPerSecond() > 0, number("tok/s", 8, 3, func(g group) string { return speed(g.TokensPerSecond()) })),
		seconds("prompt", 4, func(g group) float64 { return g.PromptSeconds }),
		seconds("gen", 4, func(g group) float64 { return g.GenerateSeconds }),
		seconds("time", 5, func(g group) float64 { return g.Latency.Sum }),
		table[group]{number("cost", 10, 0, func(g group) string { return t.Cost.Render(report.CostsOf(total.Totals).Cost(g.Totals)) })},
	)
}

// shareColumns are a count of tokens, its share of the run's, and a bar of that.
func (v *View) shareColumns(title string, style theme.Style, of func(group) int64) table[group] {
	share := func(g group) float64 { return float64(of(g)) / float64(of(&v.board.Agents.Total)) }
	return table[group]{
		number(title, 6, 0, func(g group) string { return report.Tokens(of(g)) }),
		number("%", 6, 2, func(g group) string { return v.env.Theme.Muted.Render(report.Percent(share(g))) }),
		words("", 7, 60, 6, func(g group, width int) string { return " " + style.Render(report.Bar(share(g), width-1)) }),
	}
}

func speed(tokensPerSecond float64) string {
	switch {
	case tokensPerSecond == 0:
		return ""
	case tokensPerSecond < 1000:
		return report.Decimal(tokensPerSecond, 1)
	}
	return report.Tokens(int64(tokensPerSecond))
}
