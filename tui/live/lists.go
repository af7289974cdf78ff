package live

import (
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// listLines draws a heading and the rows on screen. Only a list with the keys shows its cursor.
func listLines(env *view.Env, heading string, cursor view.Cursor, focused bool, width, height, total int, row func(int) string) []string {
	rows := make([]string, height)
	for line := range min(height, total-cursor.Top) {
		i := cursor.Top + line
		rows[line] = view.Row(env.Theme, row(i), width-1, focused && i == cursor.Row)
	}
	return append([]string{heading}, view.WithScrollbar(env.Theme, rows, width, cursor.Top, total)...)
}

func (v *View) callLines(l layout) []string {
	columns := v.callColumns().fit(l.callsWidth - 1)
	return listLines(v.env, columns.heading(v.env, l.callsWidth), v.cursor, !v.picking, l.callsWidth, l.rows, len(v.calls),
		func(i int) string { return columns.row(v.calls[i]) })
}

func (v *View) callColumns() table[model.Span] {
	t, last := v.env.Theme, v.board.Pace.Last
	var timed bool
	var agent, name int // the longest
	for _, s := range v.calls {
		timed, agent, name = timed || live.LandedAt(s) != 0, max(agent, len(s.Agent())), max(name, len(s.Model()), len(s.Tool()))
	}
	outcome := "outcome"
	if !v.following {
		outcome = t.Accent.Render("paused")
	}
	return slices.Concat(
		keepIf(timed, words(report.Zone(last), 9, 9, 3, v.landedCell)),
		keepIf(agent > 0, words("agent", min(max(agent+1, 8), 11), min(agent+2, 24), 2, func(s model.Span, width int) string {
			return t.Series(v.colourOf(s.Agent())).Render(report.Clip(s.Agent(), width))
		})),
		table[model.Span]{
			words("call", 14, min(max(name+2, 22), 40), 0, func(s model.Span, width int) string { return report.Truncate(report.CallName(s), width) }),
			number("in→out", 10, 0, func(s model.Span) string { return report.Flow(s.Own()) }),
			number("tok/s", 8, 5, func(s model.Span) string { return t.Muted.Render(speed(query.TokensPerSecond(s))) }),
			number("time", 7, 4, v.durationCell),
			number("cost", 10, 0, func(s model.Span) string {
				if !live.Listed(s) {
					return ""
				}
				return t.Cost.Render(v.costs().Cost(s.Own()))
			}),
			gap[model.Span](1), words(outcome, 13, 13+max(v.env.Width-100, 0)/12, 1, v.outcomeCell),
			words("run", 14, 16, 6, func(s model.Span, width int) string {
				return t.Muted.Render(report.Truncate(report.ShortID(s.Trace().Snapshot().Text(live.RunOf(s.Trace()))), width))
			}),
		})
}

func (v *View) costs() report.CostColumn { return report.CostsOf(v.board.Snapshot.Totals()) }

// landedCell is the time of day, or only the date if that is not the latest call's.
func (v *View) landedCell(span model.Span, _ int) string {
	day, clock := dayAndClock(live.LandedAt(span))
	if latest, _ := dayAndClock(v.board.Pace.Last); latest != "" && day != latest {
		clock = day
	}
	return v.env.Theme.Muted.Render(clock)
}

func dayAndClock(at int64) (day, clock string) {
	clock = report.Clock(at)
	return strings.TrimSuffix(report.DayAndClock(at), " "+clock), clock
}

func (v *View) durationCell(span model.Span) string {
	if !span.Running() || span.Start() == 0 || !v.env.IsRecent(span.Trace().End()) {
		return report.Duration(span.Duration())
	}
	return v.env.Theme.Accent.Render(report.Duration(max(v.env.Now.Sub(time.Unix(0, span.Start())), 0)))
}

func (v *View) outcomeCell(span model.Span, _ int) string {
	badges := v.env.Settle(span.Trace(), report.RowBadges(nil, span))
	if v.spikes[span.Handle()] {
		badges = append(badges, report.Badge{Text: report.SignSpike + " spike", Tone: report.Error})
	}
	// An ordinary finish reason gives way to whatever is wrong.
	if len(badges) > 1 {
		badges = slices.DeleteFunc(badges, func(b report.Badge) bool { return b.Tone == report.Muted })
	}
	return v.env.Theme.Badges(badges)
}

func (v *View) runLines(l layout) []string {
	t, runs := v.env.Theme, v.board.Runs
	columns := table[live.Run]{
		words("run", 15, 28, 0, func(r live.Run, width int) string {
			name := report.Truncate(report.ShortID(v.board.Snapshot.Text(r.ID)), width-2)
			return v.pickName(name, live.Pick{Run: r.ID})
		}),
		words("start", 16, 16, 2, func(r live.Run, _ int) string { return t.Muted.Render(report.DayAndClock(r.Start)) }),
		number("calls", 7, 1, func(r live.Run) string { return report.Tokens(r.Calls) }),
		number("in→out", 11, 3, func(r live.Run) string { return report.Flow(r.Totals) }),
		number("cost", 10, 0, func(r live.Run) string { return t.Cost.Render(v.costs().Cost(r.Totals)) }),
		gap[live.Run](4), words("", 6, 12, 4, func(r live.Run, _ int) string { return t.Badges(report.TotalsBadges(r.Totals)) }),
	}.fit(l.runsWidth - 1)
	fixed := []string{v.pickName("the newest run", live.Pick{}), v.pickName("all runs", live.Pick{Every: true})}
	return listLines(v.env, columns.heading(v.env, l.runsWidth), v.runCursor, v.picking, l.runsWidth, l.rows, len(fixed)+len(runs),
		func(i int) string {
			if i < len(fixed) {
				return fixed[i]
			}
			return columns.row(runs[i-len(fixed)])
		})
}

func (v *View) pickName(name string, pick live.Pick) string {
	if pick == v.pick {
		return v.env.Theme.Accent.Render("◆ " + name)
	}
	return "  " + name
}
