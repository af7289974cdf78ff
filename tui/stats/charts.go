package stats

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

type chartKind int

const (
	allCharts chartKind = iota
	latencyChart
	seriesChart
	sizesChart
	chartKinds
)

// chartHead is the rule above the charts and the line of their titles.
const chartHead = 2

// shown lists the charts on screen: the large one, or else as many as fit.
func (l layout) shown(large chartKind) []chartKind {
	const narrowest = 25
	if large != allCharts {
		return []chartKind{large}
	}
	all := []chartKind{latencyChart, seriesChart, sizesChart}
	return all[:min(max(l.width/narrowest, 1), len(all))]
}

func (l layout) chartWidth(large chartKind) int { return (l.width-1)/len(l.shown(large)) - 2 }

func (l layout) frame(large chartKind) stats.Frame {
	return stats.Frame{Bins: l.charts - chartHead, Points: max(l.chartWidth(large)-report.ChartMargin, 2), Zone: time.Local}
}

func (v *View) chartLines(l layout) []string {
	if l.charts == 0 || v.charts == nil {
		return view.Fill(nil, l.charts)
	}
	t, width := v.env.Theme, l.chartWidth(v.large)
	lines, left := []string(nil), 0
	for _, kind := range l.shown(v.large) {
		chart := v.drawChart(kind, width, l.charts-chartHead)
		if len(chart.Lines) == 0 {
			chart.Lines = []string{t.Faint.Render("not recorded")}
		}
		pane := append([]string{t.Muted.Render(report.Truncate(chart.Title, width))}, chart.Lines...)
		lines, left = view.Beside(lines, left, "  ", pane), left+2+width
	}
	name := t.Strong.Render(report.Clip(v.name(v.charts.table, v.charts.group), l.width-8))
	facts := report.GroupFacts(v.charts.group)
	for report.Width(name+facts)+10 > l.width && facts != "" {
		facts = facts[:max(strings.LastIndex(facts, " · "), 0)]
	}
	return view.Fill(append([]string{view.Rule(t, name, t.Muted.Render(facts), l.width)}, lines...), l.charts)
}

func (v *View) drawChart(kind chartKind, width, height int) report.Chart {
	t, c := v.env.Theme, v.charts
	painter := func(bars theme.Style) report.Painter {
		return func(tone report.Tone, text string) string {
			if tone == report.Muted {
				return t.Muted.Render(text)
			}
			return bars.Render(text)
		}
	}
	switch kind {
	case seriesChart:
		return report.SeriesChart(c.Charts, width, height, painter(t.Cost))
	case sizesChart:
		return report.SizesChart(c.Charts, width, height, painter(t.Input))
	default:
		return report.LatencyChart(c.Charts, width, painter(t.Output))
	}
}
