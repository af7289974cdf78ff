package live

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// agent is what one agent of the run has spent.
type agent = *stats.Group

// agentLines draws a heading and the agents, in exactly height lines. If not all fit, the
// last line counts the rest.
func (v *View) agentLines(height int) []string {
	if height == 0 {
		return nil
	}
	t := v.env.Theme
	fitted := v.agentColumns().fit(v.env.Width)
	lines := []string{fitted.heading(t, v.env.Width)}
	agents := v.board.Agents.Groups
	shown := len(agents)
	if room := height - len(lines); shown > room {
		shown = max(room-1, 1)
	}
	for _, a := range agents[:shown] {
		lines = append(lines, view.Row(t, fitted.row(a), v.env.Width, false))
	}
	if rest := len(agents) - shown; rest > 0 {
		lines = append(lines, t.Muted.Render("  and "+wording.Count(rest)+" that spent less"))
	}
	return view.Fill(lines, height)
}

func (v *View) agentColumns() table[agent] {
	t := v.env.Theme
	total := &v.board.Agents.Total
	calls := func(a agent) string { return wording.Tokens(a.Calls) }
	cached := func(a agent) string { return wording.Percent(a.CacheHitRate()) }
	speed := func(a agent) string { return speedText(a.TokensPerSecond()) }
	cost := func(a agent) string { return t.Cost.Render(wording.CostsOf(total.Totals).Cost(a.Totals)) }
	seconds := func(title string, rank int, of func(agent) float64) column[agent] {
		figure := func(a agent) string { return wording.Seconds(of(a)) }
		return column[agent]{title: title, width: 8, rank: rank, empty: of(total) <= 0, figure: figure}
	}
	return slices.Concat(
		table[agent]{v.agentNameColumn(), {title: "calls", width: 7, rank: 1, figure: calls}},
		v.tokenColumns("in", t.Input, func(a agent) int64 { return a.Input }),
		v.tokenColumns("out", t.Output, func(a agent) int64 { return a.Output }),
		table[agent]{
			{title: "cached", width: 9, rank: 7, empty: total.CacheRead <= 0, figure: cached},
			{title: "tok/s", width: 8, rank: 3, empty: total.TokensPerSecond() <= 0, figure: speed},
			seconds("prompt", 4, func(a agent) float64 { return a.PromptSeconds }),
			seconds("gen", 4, func(a agent) float64 { return a.GenerateSeconds }),
			seconds("time", 5, func(a agent) float64 { return a.Latency.Sum }),
			{title: "cost", width: 10, figure: cost},
		})
}

func (v *View) agentNameColumn() column[agent] {
	const maxNameWidth = 40
	agents := v.board.Agents.Groups
	longest := 0
	for _, a := range agents[:min(len(agents), v.env.Height)] {
		longest = max(longest, termtext.Width(termtext.Clip(a.Key(), maxNameWidth)))
	}
	return column[agent]{
		title:    v.board.Agents.By.String(),
		width:    view.Clamp(longest+1, 9, 12),
		maxWidth: max(longest+2, 24),
		text: func(a agent, width int) string {
			return v.agentStyle(a.Values[0].Text).Render(termtext.Clip(a.Key(), width))
		},
	}
}

// tokenColumns are a count of tokens, its share of the run's, and a bar of that share.
func (v *View) tokenColumns(title string, style theme.Style, tokens func(agent) int64) table[agent] {
	share := func(a agent) float64 { return float64(tokens(a)) / float64(tokens(&v.board.Agents.Total)) }
	count := func(a agent) string { return wording.Tokens(tokens(a)) }
	percent := func(a agent) string { return v.env.Theme.Muted.Render(wording.Percent(share(a))) }
	bar := func(a agent, width int) string { return " " + style.Render(chart.Bar(share(a), width-1)) }
	return table[agent]{
		{title: title, width: 6, figure: count},
		{title: "%", width: 6, rank: 2, figure: percent},
		{width: 7, maxWidth: 60, rank: 6, text: bar},
	}
}

func speedText(tokensPerSecond float64) string {
	switch {
	case tokensPerSecond == 0:
		return ""
	case tokensPerSecond < 1000:
		return wording.Decimal(tokensPerSecond, 1)
	}
	return wording.Tokens(int64(tokensPerSecond))
}
