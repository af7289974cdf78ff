package live

import (
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// The list of runs offers these before the runs themselves.
var (
	newestRun = live.Pick{}
	everyRun  = live.Pick{Every: true}
)

// picks lists what the list of runs offers, a row each.
func (v *View) picks() []live.Pick {
	picks := []live.Pick{newestRun, everyRun}
	for _, run := range v.board.Runs {
		picks = append(picks, live.Pick{Run: run.ID})
	}
	return picks
}

// runLines draws the list of runs: a heading, and height lines of rows.
func (v *View) runLines(height int) []string {
	firstRows := []string{v.pickLabel("the newest run", newestRun), v.pickLabel("all runs", everyRun)}
	list := view.List{Top: v.runCursor.Top, Rows: len(firstRows) + len(v.board.Runs), Width: v.runsWidth(), Height: height}
	fitted := v.runColumns().fit(list.Width)
	text := func(row int) string {
		if row < len(firstRows) {
			return firstRows[row]
		}
		return fitted.row(v.board.Runs[row-len(firstRows)])
	}
	return v.listLines(fitted.heading(v.env.Theme, list.Width), list, v.runCursor.Row, v.picking, text)
}

func (v *View) runColumns() table[live.Run] {
	t := v.env.Theme
	name := func(run live.Run, width int) string {
		id := wording.ShortID(v.board.Snapshot.Text(run.ID))
		return v.pickLabel(termtext.Truncate(id, width-pickMarkWidth), live.Pick{Run: run.ID})
	}
	start := func(run live.Run, _ int) string { return t.Muted.Render(wording.DayAndClock(run.Start)) }
	badges := func(run live.Run, _ int) string { return t.Badges(wording.TotalsBadges(run.Totals)) }
	return table[live.Run]{
		{title: "run", width: 15, maxWidth: 28, text: name},
		{title: "start", width: 16, rank: 2, text: start},
		{title: "calls", width: 7, rank: 1, figure: func(run live.Run) string { return wording.Tokens(run.Calls) }},
		{title: "in→out", width: 11, rank: 3, figure: func(run live.Run) string { return wording.Flow(run.Totals) }},
		{title: "cost", width: 10, figure: func(run live.Run) string { return v.costText(run.Totals) }},
		spacer[live.Run](4),
		{width: 6, maxWidth: 12, rank: 4, text: badges},
	}
}

const pickMarkWidth = 2

// pickLabel marks a name if its pick is the one in force.
func (v *View) pickLabel(name string, pick live.Pick) string {
	if pick == v.pick {
		return v.env.Theme.Accent.Render("◆ " + name)
	}
	return termtext.Spaces(pickMarkWidth) + name
}
