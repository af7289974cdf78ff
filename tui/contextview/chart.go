package contextview

import (
	"context"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// chartRequest is all that a drawn chart depends on.
type chartRequest struct {
	context       *chartedContext
	chosenCall    int // the number of the call to point at, or 0
	width, height int
	theme         *theme.Theme
}

type drawnChart struct {
	context *chartedContext // nil until the first is drawn
	lines   []string
	signs   string // their legend, if the lines have none
}

// requestChart has the chart of the cursor's context drawn in the background, as that takes
// time in proportion to its calls.
func (v *View) requestChart() {
	e := v.current()
	request := chartRequest{context: e.context, width: max(v.env.Width-margins, 1), height: v.heights().chart - 1, theme: v.env.Theme}
	switch {
	case v.onAdvice:
	case e.source != nil:
		request.chosenCall = e.source.Call
	case e.loss != nil:
		request.chosenCall = e.loss.Call
	}
	if request == v.chartWanted || request.height <= 0 {
		return
	}
	v.chartWanted = request
	v.charting.Queue(v.env, func(context.Context) drawnChart { return request.draw() }, func(drawn drawnChart) { v.chart = drawn })
}

// draw leaves the legend out of a low chart. The table has the bands' fills too.
func (r chartRequest) draw() drawnChart {
	const minHeightForLegend = 12
	stack := r.context.stack
	stack.Chosen = r.chosenCall
	stack.NoLegend = r.height < minHeightForLegend
	paint := r.theme.Report(r.width).Paint
	drawn := drawnChart{context: r.context, lines: stack.Draw(r.width, r.height, paint).Lines}
	if stack.NoLegend {
		for _, mark := range stack.Signs(stack.Columns(r.width)) {
			drawn.signs = termtext.JoinPresent(gap, drawn.signs, paint(mark.Sign.Tone, mark.Sign.Text)+paint(termtext.Muted, " "+mark.Label))
		}
	}
	return drawn
}

// chartLines is the last chart that was drawn, under its title.
func (v *View) chartLines(height int) []string {
	c := v.chart.context
	if c == nil {
		return view.Fill(nil, height)
	}
	t := v.env.Theme
	const dashesAndMargins = 9
	title := "input per call, " + wording.PeakLine(c.Context)
	if named := view.Dotted(wording.ContextName(c.Context), title); termtext.Width(named+v.chart.signs)+dashesAndMargins <= v.env.Width {
		title = named
	}
	lines := []string{view.Divider(t, t.Muted.Render(title), v.chart.signs, v.env.Width)}
	for _, line := range v.chart.lines {
		lines = append(lines, " "+line)
	}
	return view.Fill(lines, height)
}
