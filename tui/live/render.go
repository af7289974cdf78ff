package live

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// layout is the lines of each part, from the top, and the widths of the two lists.
type layout struct {
	agents, chart, rows   int // agents and chart count their headings
	callsWidth, runsWidth int
}

const (
	// From this width the list of runs stands beside the calls.
	besideFrom = 160
	runsWidth  = 72
)

func (v *View) showsRuns() bool { return v.picking || v.env.Width >= besideFrom }

func (v *View) layout() (l layout) {
	const summary, heading, fewestRows, chartFrom, tallestChart = 1, 1, 3, 18, 12
	height := v.env.Height
	room := height - summary - heading
	if v.board.Pace.Last != 0 && height >= chartFrom && v.chartPoints() > 0 {
		l.chart = min(height/4+1, tallestChart)
	}
	// Room for a few agents is kept from the start, so that the screen holds still as they come.
	if most := min(height/4+1, room-fewestRows-heading); most > 0 && v.board.Agents.Total.Calls > 0 {
		l.agents = heading + min(max(len(v.board.Agents.Groups), min(height/8+1, 4)), most)
	}
	l.rows, l.callsWidth = max(room-l.agents-l.chart, 1), v.env.Width
	switch {
	case v.env.Width >= besideFrom:
		l.runsWidth = runsWidth
	case v.picking:
		l.runsWidth = v.env.Width
	}
	l.callsWidth -= l.runsWidth
	return l
}

// Render implements view.View.
func (v *View) Render() []string {
	t := v.env.Theme
	switch {
	case v.env.Snapshot.Len() == 0:
		return view.NoData(v.env)
	case v.board == nil || v.board.Snapshot.Len() == 0:
		return view.Notice(v.env, t.Muted.Render("Reading…"))
	case len(v.calls) == 0 && !v.picking && v.board.Request.Filter != nil:
		return view.Notice(v.env, t.Strong.Render("No call matches "+report.Clip(v.board.Request.Filter.String(), v.env.Width)),
			t.Muted.Render("/ edits the filter; esc clears it"))
	case len(v.calls) == 0 && !v.picking:
		return view.Notice(v.env, t.Strong.Render("No model calls yet"), "",
			t.Muted.Render("1 shows the "+report.Plural(v.env.Snapshot.Totals().Spans, "span")+" read so far."))
	}
	l := v.layout()
	var lists []string
	switch {
	case l.runsWidth == 0:
		lists = v.callLines(l)
	case l.callsWidth == 0:
		lists = v.runLines(l)
	default:
		lists = view.Beside(v.callLines(l), l.callsWidth, "", v.runLines(l))
	}
	return slices.Concat([]string{v.summary()}, v.agentLines(l.agents), v.chartLines(l.chart), lists)
}

// summary is the run's totals, and which run that is.
func (v *View) summary() string {
	t, b := v.env.Theme, v.board
	totals := b.Agents.Total.Totals
	name, which := report.ShortID(b.Snapshot.Text(b.Run.ID)), "newest run"
	switch pick := b.Request.Pick; {
	case pick.Every:
		name, which = "All runs", ""
	case pick.Run != 0:
		which = "picked"
	}
	parts := []string{t.Strong.Render(name), report.Plural(totals.Calls, "call"), report.Flow(totals), t.Cost.Render(report.Cost(totals))}
	end := b.Run.End
	if b.Run.Running && v.env.IsRecent(end) {
		end, which = max(end, v.env.Now.UnixNano()), view.Dotted(t.Accent.Render(report.RunningBadge.Text), t.Muted.Render(which))
	} else {
		which = t.Muted.Render(which)
	}
	if b.Run.Start != 0 && !b.Request.Pick.Every {
		parts = append(parts, report.Duration(time.Duration(end-b.Run.Start)))
	}
	parts = append(parts, t.Badges(report.TotalsBadges(totals)))
	if b.NoUsage > 0 {
		parts = append(parts, t.Warning.Render(report.SignNoUsage+report.Tokens(b.NoUsage)+" without usage"))
	}
	if totals.Unpriced > 0 {
		parts = append(parts, t.Warning.Render(report.Count(totals.Unpriced)+" unpriced"))
	}
	line := " " + view.Dotted(parts...)
	if report.Width(line+which) >= v.env.Width-2 {
		return line
	}
	return view.Spread(line, which, v.env.Width-1)
}
