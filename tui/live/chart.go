package live

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	chartMargin  = 2 // on either side
	fewestPoints = 20
)

// chartWidth is half the screen, or all of it where no call costs money.
func (v *View) chartWidth() int {
	if totals := v.env.Snapshot.Totals(); totals.Local == totals.Calls {
		return v.env.Width
	}
	return v.env.Width / 2
}

// chartPoints is the columns of each chart, or 0 if they have no room.
func (v *View) chartPoints() int {
	if points := v.chartWidth() - 2*chartMargin; points >= fewestPoints {
		return points
	}
	return 0
}

// chartLines draws tokens and dollars per minute, side by side. They run up to the
// clock while calls keep coming, and else up to the last call.
func (v *View) chartLines(height int) []string {
	if height == 0 {
		return nil
	}
	t, pace := v.env.Theme, &v.board.Pace
	until := pace.Last
	if v.isFresh(until) {
		until = max(until, v.env.Now.UnixNano())
	}
	rates, from := pace.PerMinute(until, max(v.board.Request.Points, 1))
	draw := func(title string, style theme.Style, of func(live.Spending) float64, write func(float64) string) []string {
		values := make([]float64, len(rates))
		for i, rate := range rates {
			values[i] = of(rate)
		}
		return v.chart(title, style, values, write, from, until, height)
	}
	tokens := draw("tokens", t.Input, func(s live.Spending) float64 { return s.Tokens }, func(n float64) string { return report.Tokens(int64(n)) })
	if v.chartWidth() == v.env.Width {
		return tokens
	}
	dollars := draw("dollars", t.Cost, func(s live.Spending) float64 { return s.Dollars }, v.writeDollars)
	return view.Beside(tokens, v.env.Width/2, "", dollars)
}

func (v *View) writeDollars(amount float64) string {
	if v.board.Pace.Unpriced {
		return "≥" + report.Dollars(amount)
	}
	return report.Dollars(amount)
}

func (v *View) chart(title string, style theme.Style, values []float64, write func(float64) string, from, until int64, height int) []string {
	t, width, margin := v.env.Theme, v.chartWidth(), report.Spaces(chartMargin)
	peak := slices.Max(values)
	heading := t.Muted.Render(title + " per minute")
	if peak == 0 {
		return view.Fill([]string{view.Rule(t, heading, "", width), margin + t.Muted.Render(v.whyFlat(title))}, height)
	}
	lines := []string{view.Rule(t, heading, t.Strong.Render(write(values[len(values)-1])), width)}
	for _, line := range report.Columns(values, 1, height-2) {
		lines = append(lines, margin+style.Render(line))
	}
	left, middle, right := report.Clock(from), "peak "+write(peak), report.Clock(until)
	if time.Duration(until-from) > 5*time.Minute {
		left, right = left[:len("15:04")], right[:len("15:04")]
	}
	spare := len(values) - report.Width(left+middle+right)
	if spare < 2 {
		return append(lines, margin+t.Muted.Render(middle))
	}
	return append(lines, margin+t.Muted.Render(left+report.Spaces(spare/2)+middle+report.Spaces(spare-spare/2)+right))
}

func (v *View) whyFlat(title string) string {
	switch {
	case title == "dollars" && v.board.Pace.Unpriced:
		return "unknown: give a price with --price"
	case title == "dollars" && v.board.Agents.Total.Local > 0:
		return "none: the calls are local"
	}
	return "none"
}
