package live

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	chartMargin    = 2 // on either side
	minChartPoints = 20
	// maxPause is how long after the last call the charts go on moving with the clock.
	maxPause = 2 * time.Minute
)

// chartsDollars reports whether there is a chart of dollars beside that of tokens. There
// is none if every call is local.
func (v *View) chartsDollars() bool {
	totals := v.env.Snapshot.Totals()
	return totals.Local != totals.Calls
}

func (v *View) chartWidth() int {
	if v.chartsDollars() {
		return v.env.Width / 2
	}
	return v.env.Width
}

// chartPoints is the number of bars in each chart, or 0 if the charts have no room.
func (v *View) chartPoints() int {
	if points := v.chartWidth() - 2*chartMargin; points >= minChartPoints {
		return points
	}
	return 0
}

// chartsReachNow reports whether the charts end at the present and not at the last call.
func (v *View) chartsReachNow() bool {
	pause := v.env.Now.Sub(time.Unix(0, v.board.Pace.Last)).Abs()
	return v.env.Following && pause < maxPause
}

// rateChart is a chart of how much of something was spent per minute.
type rateChart struct {
	unit     string
	style    theme.Style
	format   func(rate float64) string
	whyEmpty string // shown in place of the bars if all rates are 0

	rates       []float64
	from, until int64
}

// chartLines draws tokens and dollars per minute, side by side.
func (v *View) chartLines(height int) []string {
	if height == 0 {
		return nil
	}
	t := v.env.Theme
	until := v.board.Pace.Last
	if v.chartsReachNow() {
		until = max(until, v.env.Now.UnixNano())
	}
	rates, from := v.board.Pace.PerMinute(until, max(v.board.Request.Points, 1))
	tokens := rateChart{unit: "tokens", style: t.Input, format: formatTokens, whyEmpty: "none", from: from, until: until}
	dollars := rateChart{unit: "dollars", style: t.Cost, format: v.formatDollars, whyEmpty: v.whyNoDollars(), from: from, until: until}
	for _, rate := range rates {
		tokens.rates = append(tokens.rates, rate.Tokens)
		dollars.rates = append(dollars.rates, rate.Dollars)
	}
	width := v.chartWidth()
	lines := tokens.draw(t, width, height)
	if v.chartsDollars() {
		lines = view.Beside(lines, width, "", dollars.draw(t, width, height))
	}
	return lines
}

func formatTokens(rate float64) string { return wording.Tokens(int64(rate)) }

func (v *View) formatDollars(rate float64) string {
	if v.board.Pace.Unpriced {
		return "≥" + wording.Dollars(rate)
	}
	return wording.Dollars(rate)
}

func (v *View) whyNoDollars() string {
	switch {
	case v.board.Pace.Unpriced:
		return "unknown: give a price with --price"
	case v.board.Agents.Total.Local > 0:
		return "none: the calls are local"
	}
	return "none"
}

// draw returns a divider with the latest rate, the bars and the axis, in height lines.
func (c rateChart) draw(t *theme.Theme, width, height int) []string {
	const dividerAndAxis = 2
	margin := termtext.Spaces(chartMargin)
	title := t.Muted.Render(c.unit + " per minute")
	if slices.Max(c.rates) == 0 {
		return view.Fill([]string{view.Divider(t, title, "", width), margin + t.Muted.Render(c.whyEmpty)}, height)
	}
	latest := t.Strong.Render(c.format(c.rates[len(c.rates)-1]))
	lines := []string{view.Divider(t, title, latest, width)}
	for _, bars := range chart.Columns(c.rates, 1, height-dividerAndAxis) {
		lines = append(lines, margin+c.style.Render(bars))
	}
	return append(lines, margin+t.Muted.Render(c.axis()))
}

// axis has the peak in its middle and, where there is room, the times at its ends.
func (c rateChart) axis() string {
	const (
		longestWithFineLabels = 5 * time.Minute
		withoutSeconds        = len("15:04")
	)
	peak := "peak " + c.format(slices.Max(c.rates))
	start, end := wording.Clock(c.from), wording.Clock(c.until)
	if time.Duration(c.until-c.from) > longestWithFineLabels {
		start, end = start[:withoutSeconds], end[:withoutSeconds]
	}
	spare := len(c.rates) - termtext.Width(start+peak+end)
	if spare < 2 {
		return peak
	}
	return start + termtext.Spaces(spare/2) + peak + termtext.Spaces(spare-spare/2) + end
}
