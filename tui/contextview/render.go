package contextview

import (
	"slices"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// margins is the cells that a line of text leaves free, one on either side.
const margins = 2

// heights is how many lines each part of the view has, from the top. The chart and the advice
// include their dividers.
type heights struct {
	summary, chart, heading, rows, advice int
}

// heights gives the chart a share of the screen that no fold or new data changes, so that the rows stay where they are.
func (v *View) heights() heights {
	const (
		minHeightForHeading = 4
		minHeightForAdvice  = 10
		minHeightForChart   = 18
		maxChartHeight      = 20
	)
	height := v.env.Height
	h := heights{summary: 1}
	if height >= minHeightForHeading {
		h.heading = 1
	}
	if height >= minHeightForChart && v.outline.bill.Calls > len(v.outline.bill.Contexts) {
		h.chart = min(height*3/7, maxChartHeight)
	}
	left := height - h.summary - h.chart - h.heading
	if height >= minHeightForAdvice && len(v.outline.bill.Advice) > 0 {
		h.advice = 1 + v.adviceHeight(left/2-1)
	}
	h.rows = view.Clamp(len(v.rows), 1, left-h.advice)
	return h
}

// Render implements view.View.
func (v *View) Render() []string {
	t := v.env.Theme
	switch {
	case v.env.Snapshot.Len() == 0:
		return view.NoData(v.env)
	case v.outline == nil, v.opening && v.env.Trace != v.trace:
		return view.Notice(v.env, t.Muted.Render("Working out the context…"))
	case !v.hasRows():
		return view.Notice(v.env, t.Strong.Render("No call records its input tokens"), t.Muted.Render("in "+v.subject()))
	}
	heights := v.heights()
	return slices.Concat([]string{v.summaryLine()}, v.chartLines(heights.chart), v.tableLines(heights), v.advicePane(heights.advice))
}

// summaryLine has the totals and, where there is room, what they are of.
func (v *View) summaryLine() string {
	t := v.env.Theme
	line := " " + t.Strong.Render(wording.SpendLine(v.outline.bill.Spend))
	if v.outline.bill.Cost > 0 {
		line += t.Muted.Render(" for input") // other views give the cost with the output
	}
	subject := t.Muted.Render(v.subject())
	if room := v.env.Width - 1 - termtext.Width(line); termtext.Width(subject) < room {
		line += termtext.PadLeft(subject, room)
	}
	return line
}

// subject names the session or the trace.
func (v *View) subject() string {
	turns := v.outline.turns
	if len(turns) == 1 {
		return "trace " + wording.ShortID(turns[0].ID())
	}
	return view.Dotted("session "+wording.ShortID(turns[0].Snapshot().Text(turns[0].Scope().Session)), wording.Plural(len(turns), "turn"))
}

func (v *View) words() wording.ContextWords {
	policy := v.env.Privacy
	policy.Content = v.env.ShowsContent(v.trace)
	return wording.ContextWords{Policy: policy, OnScreen: true}
}
