package live

import (
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// callLines draws the list of calls: a heading, and height lines of rows.
func (v *View) callLines(height int) []string {
	list := view.List{Top: v.callCursor.Top, Rows: len(v.calls), Width: v.callsWidth(), Height: height}
	fitted := v.callColumns().fit(list.Width)
	text := func(row int) string { return fitted.row(v.calls[row]) }
	return v.listLines(fitted.heading(v.env.Theme, list.Width), list, v.callCursor.Row, !v.picking, text)
}

func (v *View) callColumns() table[model.Span] {
	t := v.env.Theme
	var anyHasTime bool
	var longestAgent, longestName int
	for _, call := range v.calls {
		anyHasTime = anyHasTime || live.LandedAt(call) != 0
		longestAgent = max(longestAgent, len(call.Agent()))
		longestName = max(longestName, len(call.Model()), len(call.Tool()))
	}
	outcomeTitle := "outcome"
	if !v.following {
		outcomeTitle = t.Accent.Render("paused")
	}
	outcomeGrowth := max(v.env.Width-100, 0) / 12 // it widens slowly, and only in a wide view
	return table[model.Span]{
		{title: wording.Zone(v.board.Pace.Last), width: 9, rank: 3, empty: !anyHasTime, text: v.landedCell},
		{
			title: "agent", width: view.Clamp(longestAgent+1, 8, 11), maxWidth: min(longestAgent+2, 24),
			rank: 2, empty: longestAgent == 0, text: v.agentCell,
		},
		{title: "call", width: 14, maxWidth: view.Clamp(longestName+2, 22, 40), text: nameCell},
		{title: "in→out", width: 10, figure: func(call model.Span) string { return wording.Flow(call.Own()) }},
		{title: "tok/s", width: 8, rank: 5, figure: v.speedCell},
		{title: "time", width: 7, rank: 4, figure: v.durationCell},
		{title: "cost", width: 10, figure: v.costCell},
		spacer[model.Span](1),
		{title: outcomeTitle, width: 13, maxWidth: 13 + outcomeGrowth, rank: 1, text: v.outcomeCell},
		{title: "run", width: 14, maxWidth: 16, rank: 6, text: v.runCell},
	}
}

// landedCell is the time of day, or only the date if that is not the latest call's.
func (v *View) landedCell(call model.Span, _ int) string {
	landed := live.LandedAt(call)
	text := wording.Clock(landed)
	if latestDay := dayOf(v.board.Pace.Last); latestDay != "" && dayOf(landed) != latestDay {
		text = dayOf(landed)
	}
	return v.env.Theme.Muted.Render(text)
}

func dayOf(at int64) string {
	return strings.TrimSuffix(wording.DayAndClock(at), " "+wording.Clock(at))
}

func (v *View) agentCell(call model.Span, width int) string {
	return v.agentStyle(call.Agent()).Render(termtext.Clip(call.Agent(), width))
}

func nameCell(call model.Span, width int) string {
	return termtext.Truncate(wording.CallName(call), width)
}

func (v *View) speedCell(call model.Span) string {
	return v.env.Theme.Muted.Render(speedText(query.TokensPerSecond(call)))
}

// durationCell counts up while the call runs.
func (v *View) durationCell(call model.Span) string {
	clockRuns := call.Running() && call.Start() != 0 && v.env.Watch().IsRecent(call.Trace().End())
	if !clockRuns {
		return wording.Duration(call.Duration())
	}
	soFar := max(v.env.Now.Sub(time.Unix(0, call.Start())), 0)
	return v.env.Theme.Accent.Render(wording.Duration(soFar))
}

func (v *View) costCell(call model.Span) string {
	if !live.Listed(call) {
		return ""
	}
	return v.costText(call.Own())
}

// costText writes a cost in the one form that suits every cost of the input.
func (v *View) costText(totals model.Totals) string {
	return v.env.Theme.Cost.Render(wording.CostsOf(v.board.Snapshot.Totals()).Cost(totals))
}

func (v *View) outcomeCell(call model.Span, _ int) string {
	badges := wording.Settle(wording.RowBadges(nil, call), call.Activity(v.env.Watch()))
	if v.spikes[call.Handle()] {
		badges = append(badges, termtext.Badge{Text: wording.SignSpike + " spike", Tone: termtext.Error})
	}
	// An ordinary finish reason is left out if something is wrong.
	if len(badges) > 1 {
		badges = slices.DeleteFunc(badges, func(badge termtext.Badge) bool { return badge.Tone == termtext.Muted })
	}
	return v.env.Theme.Badges(badges)
}

func (v *View) runCell(call model.Span, width int) string {
	trace := call.Trace()
	id := trace.Snapshot().Text(live.RunOf(trace))
	return v.env.Theme.Muted.Render(termtext.Truncate(wording.ShortID(id), width))
}
