package live

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// runsWidth is the width of the list of runs. In a wide view it stands beside the calls.
// In a narrow one it takes their place while a run is picked, and otherwise has none.
func (v *View) runsWidth() int {
	const (
		minWidthForBoth = 160
		widthBeside     = 72
	)
	switch {
	case v.env.Width >= minWidthForBoth:
		return widthBeside
	case v.picking:
		return v.env.Width
	}
	return 0
}

func (v *View) callsWidth() int { return v.env.Width - v.runsWidth() }

// heights is how many lines each part of the view has, from the top, below the summary.
type heights struct {
	agents, chart int // with their headings
	rows          int // of the lists, without their heading
}

func (v *View) heights() heights {
	const (
		summary           = 1
		heading           = 1
		minRows           = 3
		minHeightForChart = 18
		maxChartHeight    = 12
		maxAgentsReserved = 4
	)
	height := v.env.Height - v.sessionsHeight()
	room := height - summary - heading
	quarter := height/4 + 1
	var h heights
	if v.board.Pace.Last != 0 && height >= minHeightForChart && v.chartPoints() > 0 {
		h.chart = min(quarter, maxChartHeight)
	}
	if maxAgents := min(quarter, room-minRows-heading); maxAgents > 0 && v.board.Agents.Total.Calls > 0 {
		// Room for a few agents is kept from the start, so that the screen holds still as they come.
		reserved := min(height/8+1, maxAgentsReserved)
		h.agents = heading + min(max(len(v.board.Agents.Groups), reserved), maxAgents)
	}
	h.rows = max(room-h.agents-h.chart, 1)
	return h
}

// Render implements view.View.
func (v *View) Render() []string {
	switch {
	case v.env.Snapshot.Len() == 0:
		return view.NoData(v.env)
	case v.board == nil || v.board.Snapshot.Len() == 0:
		return view.Notice(v.env, v.env.Theme.Muted.Render("Reading…"))
	case len(v.calls) == 0 && !v.picking && v.board.Request.Filter == nil && v.hasSessions():
		return v.sessionLines() // the first call is still to come
	case len(v.calls) == 0 && !v.picking:
		return v.noCalls()
	}
	heights := v.heights()
	var lists []string
	switch {
	case v.runsWidth() == 0:
		lists = v.callLines(heights.rows)
	case v.callsWidth() == 0:
		lists = v.runLines(heights.rows)
	default:
		lists = view.Beside(v.callLines(heights.rows), v.callsWidth(), "", v.runLines(heights.rows))
	}
	return slices.Concat(v.sessionLines(), []string{v.summaryLine()}, v.agentLines(heights.agents), v.chartLines(heights.chart), lists)
}

// noCalls says why there are spans but no calls to list.
func (v *View) noCalls() []string {
	t := v.env.Theme
	if filter := v.board.Request.Filter; filter != nil {
		return view.Notice(v.env,
			t.Strong.Render("No call matches "+termtext.Clip(filter.String(), v.env.Width)),
			t.Muted.Render("/ edits the filter; esc clears it"))
	}
	return view.Notice(v.env,
		t.Strong.Render("No model calls yet"),
		"",
		t.Muted.Render("1 shows the "+wording.Plural(v.env.Snapshot.Totals().Spans, "span")+" read so far."))
}

// summaryLine is the run's totals and, where there is room, which run that is.
func (v *View) summaryLine() string {
	const margins = 2
	totals := " " + v.runTotals()
	status := v.runStatus()
	if termtext.Width(totals+status) >= v.env.Width-margins {
		return totals
	}
	return view.Spread(totals, status, v.env.Width-1)
}

func (v *View) runTotals() string {
	t := v.env.Theme
	run := v.board.Run
	totals := v.board.Agents.Total.Totals
	name := "All runs"
	var duration string
	if !v.board.Request.Pick.Every {
		name = wording.ShortID(v.board.Snapshot.Text(run.ID))
		duration = v.runDuration()
	}
	parts := []string{
		t.Strong.Render(name),
		wording.Plural(totals.Calls, "call"),
		wording.Flow(totals),
		t.Cost.Render(wording.Cost(totals)),
		duration,
		t.Badges(wording.TotalsBadges(totals)),
	}
	if v.board.NoUsage > 0 {
		parts = append(parts, t.Warning.Render(wording.SignNoUsage+wording.Tokens(v.board.NoUsage)+" without usage"))
	}
	if totals.Unpriced > 0 {
		parts = append(parts, t.Warning.Render(wording.Count(totals.Unpriced)+" unpriced"))
	}
	return view.Dotted(parts...)
}

// runDuration is how long the run has lasted, or "" if it has no times.
func (v *View) runDuration() string {
	run := v.board.Run
	if run.Start == 0 {
		return ""
	}
	end := run.End
	if v.runClockRuns() {
		end = max(end, v.env.Now.UnixNano())
	}
	return wording.Duration(time.Duration(end - run.Start))
}

// runStatus says whether the run is running, and why it is the one shown.
func (v *View) runStatus() string {
	t := v.env.Theme
	var running, reason string
	if v.runClockRuns() {
		running = wording.RunningBadge.Text
	}
	switch pick := v.board.Request.Pick; {
	case pick == newestRun:
		reason = "newest run"
	case !pick.Every:
		reason = "picked"
	}
	return view.Dotted(t.Accent.Render(running), t.Muted.Render(reason))
}

// listLines draws a heading and the rows on screen. Only the list that has the keys shows its cursor.
func (v *View) listLines(heading string, list view.List, cursorRow int, hasKeys bool, text func(row int) string) []string {
	t := v.env.Theme
	rows := list.Render(t, func(row int) string {
		return view.Row(t, text(row), list.Width-view.ScrollbarWidth, hasKeys && row == cursorRow)
	})
	return append([]string{heading}, rows...)
}
