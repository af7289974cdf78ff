package stats

import (
	"context"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

type chartKind int

const (
	allCharts chartKind = iota
	latencyChart
	seriesChart
	sizesChart

	chartKindCount
)

// chartsHeadHeight is the divider above the charts and the line of their titles.
const chartsHeadHeight = 2

// chartsRequest is all that charts depend on.
type chartsRequest struct {
	table *table
	group *stats.Group
	frame stats.Frame
}

// charts is the result of a chartsRequest. It never changes.
type charts struct {
	chartsRequest
	data *stats.Charts
}

// requestCharts starts on the charts of the row under the cursor, unless they are under way.
func (v *View) requestCharts() {
	const minPoints = 2
	if v.table == nil {
		return
	}
	frame := stats.Frame{
		Bins:   v.heights().charts - chartsHeadHeight,
		Points: max(v.chartWidth()-chart.Margin, minPoints),
		Zone:   time.Local,
	}
	request := chartsRequest{table: v.table, group: v.groupAt(v.cursor.Row), frame: frame}
	previous := v.chartsWanted
	if request == previous {
		return
	}
	v.chartsWanted = request
	start := v.charting.Start
	isNewData := previous.table != nil && request.table.snapshot != previous.table.snapshot
	if isNewData {
		start = v.charting.Queue
	}
	start(v.env, request.build, func(c *charts) { v.charts = c })
}

// build returns nil if ctx ends first.
func (r chartsRequest) build(ctx context.Context) *charts {
	if r.group.Dropped {
		return &charts{r, &stats.Charts{}}
	}
	spans, err := r.table.selection.Where(ctx, r.table.stats.By.Filter(r.group.Values), nil)
	if err != nil {
		return nil
	}
	data, err := stats.Chart(ctx, spans, r.frame)
	if err != nil {
		return nil
	}
	return &charts{r, data}
}

// chartsOnScreen lists the enlarged chart, or else as many as fit.
func (v *View) chartsOnScreen() []chartKind {
	const minWidth = 25
	if v.enlarged != allCharts {
		return []chartKind{v.enlarged}
	}
	all := []chartKind{latencyChart, seriesChart, sizesChart}
	return all[:view.Clamp(v.env.Width/minWidth, 1, len(all))]
}

func (v *View) chartWidth() int { return (v.env.Width-1)/len(v.chartsOnScreen()) - len(gap) }

// chartLines draws the charts side by side under a divider, in exactly height lines.
func (v *View) chartLines(height int) []string {
	if height == 0 || v.charts == nil {
		return view.Fill(nil, height)
	}
	t := v.env.Theme
	width := v.chartWidth()
	var lines []string
	for i, kind := range v.chartsOnScreen() {
		drawn := v.drawChart(kind, width, height-chartsHeadHeight)
		if len(drawn.Lines) == 0 {
			drawn.Lines = []string{t.Faint.Render("not recorded")}
		}
		title := t.Muted.Render(termtext.Truncate(drawn.Title, width))
		lines = view.Beside(lines, i*(len(gap)+width), gap, append([]string{title}, drawn.Lines...))
	}
	return view.Fill(append([]string{v.chartsDivider()}, lines...), height)
}

// chartsDivider names the charted group, and has as many facts about it as fit.
func (v *View) chartsDivider() string {
	const (
		cellsAroundName = 8
		cellsAroundBoth = 10
	)
	t := v.env.Theme
	width := v.env.Width
	name := t.Strong.Render(termtext.Clip(v.groupName(v.charts.table, v.charts.group), width-cellsAroundName))
	facts := wording.GroupFacts(v.charts.group)
	for facts != "" && termtext.Width(name+facts)+cellsAroundBoth > width {
		facts = facts[:max(strings.LastIndex(facts, " · "), 0)]
	}
	return view.Divider(t, name, t.Muted.Render(facts), width)
}

func (v *View) drawChart(kind chartKind, width, height int) chart.Chart {
	t := v.env.Theme
	withBarsIn := func(style theme.Style) chart.Painter {
		return func(tone termtext.Tone, text string) string {
			if tone == termtext.Muted {
				return t.Muted.Render(text)
			}
			return style.Render(text)
		}
	}
	switch kind {
	case seriesChart:
		return chart.Series(v.charts.data, width, height, withBarsIn(t.Cost))
	case sizesChart:
		return chart.Sizes(v.charts.data, width, height, withBarsIn(t.Input))
	default:
		return chart.Latency(v.charts.data, width, withBarsIn(t.Output))
	}
}
