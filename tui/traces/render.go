package traces

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

type layout struct{ above, rows, below int }

func (v *View) layout() layout {
	const totalsFrom, verdictFrom = 6, 14 // lines
	var l layout
	if v.env.Height >= totalsFrom {
		l.above = 2
	}
	if v.env.Height >= verdictFrom {
		l.below = 3
	}
	l.rows = max(v.env.Height-l.above-l.below, 1)
	return l
}

// columns are widths, each with its gap; 0 where there is no room.
type columns struct{ time, name, badges, duration, calls, tokens, cost, bar, verdict int }

func (v *View) columns() (c columns) {
	const narrowestName, widestName, gutters, withSeconds = 20, 60, 3, 18
	room := v.env.Width - gutters - narrowestName
	take := func(cells int) int {
		if cells > room {
			return 0
		}
		room -= cells
		return cells
	}
	c.cost, c.badges = take(11), take(7)
	if v.list.entries[v.list.newest].trace.End() != 0 {
		c.time = take(withSeconds - 4)
	}
	c.duration, c.tokens, c.calls = take(8), take(10), take(7)
	if c.time > 0 && room > narrowestName {
		c.time += take(4)
	}
	if room > narrowestName {
		c.badges += take(4)
		c.bar = take(12)
	}
	c.name = narrowestName + room
	if room > widestName {
		c.name = narrowestName + min(room/3, widestName-narrowestName)
		c.verdict = room + narrowestName - c.name
	}
	return c
}

// Render implements view.View.
func (v *View) Render() []string {
	t := v.env.Theme
	switch {
	case v.env.Snapshot.Len() == 0:
		return view.NoData(v.env)
	case len(v.rows) == 0 && (v.listing.Busy() && v.env.Filter == nil || v.search != nil):
		return view.Notice(v.env, t.Muted.Render("Working…"))
	case len(v.rows) == 0:
		return view.Notice(v.env, t.Strong.Render("No span matches "+report.Clip(v.list.filter.String(), v.env.Width)),
			t.Warning.Render(report.Clip(view.Doubt(v.list.selection), v.env.Width)), t.Muted.Render("/ starts another filter; esc goes back"))
	}
	l, c := v.layout(), v.columns()
	rows := make([]string, l.rows)
	for line := range min(l.rows, len(v.rows)-v.cursor.Top) {
		row := v.cursor.Top + line
		rows[line] = view.Row(t, v.row(v.rows[row], c), v.env.Width-1, row == v.cursor.Row)
	}
	return slices.Concat(
		[]string{v.totalsLine(), v.heading(c)}[:l.above],
		view.WithScrollbar(t, rows, v.env.Width, v.cursor.Top, len(v.rows)),
		view.Fill(v.preview(), l.below))
}

func (v *View) totalsLine() string {
	t, totals := v.env.Theme, v.list.totals
	parts := []string{t.Strong.Render(report.Plural(totals.Traces, "trace"))}
	if v.list.filter != nil {
		parts = append(parts, t.Accent.Render(view.Found(v.list.selection, v.env.Privacy.Content)))
	}
	if totals.Calls > 0 {
		parts = append(parts, report.Plural(totals.Calls, "call"), report.Flow(totals), t.Cost.Render(report.Cost(totals)))
	}
	parts = append(parts, t.Badges(report.TotalsBadges(totals)))
	if totals.Unpriced > 0 {
		parts = append(parts, t.Warning.Render(report.Count(totals.Unpriced)+" unpriced"))
	}
	if dropped := v.env.Snapshot.Dropped().Traces; dropped > 0 && v.list.filter == nil {
		parts = append(parts, t.Warning.Render("the oldest "+report.Count(dropped)+" dropped from memory, still counted"))
	}
	return " " + view.Dotted(parts...)
}

func (v *View) heading(c columns) string {
	t := v.env.Theme
	modes := []string{"name"}
	if v.search != nil {
		modes = append(modes, t.Accent.Render("searching…"))
	}
	if v.following {
		modes = append(modes, t.Accent.Render("following the newest"))
	}
	if v.list.order != oldestFirst {
		modes = append(modes, t.Accent.Render(v.list.order.String()))
	}
	return view.Heading(t, []view.Column{
		{Width: 2}, {Title: "start, " + report.Zone(v.list.entries[v.list.newest].trace.End()), Width: c.time, Left: true},
		{Title: view.Dotted(modes...), Width: c.name + c.badges, Left: true}, {Title: "time", Width: c.duration},
		{Title: "calls", Width: c.calls}, {Title: "in→out", Width: c.tokens}, {Title: "cost", Width: c.cost},
	}, v.env.Width)
}

func (v *View) row(index int, c columns) string {
	t, e := v.env.Theme, v.list.entries[index]
	totals := e.totals()
	var known outcome
	if !e.isHeading() {
		known = v.outcomes[e.trace.Key()]
	}
	badges := report.TotalsBadges(totals)
	if v.list.filter == nil {
		badges = append(badges, known.badges...)
	}
	if e.trace.Running() && !e.isHeading() {
		sign := report.Badge{Text: report.SignStopped, Tone: report.Muted}
		if v.env.IsLive(e.trace) {
			sign = report.Badge{Text: report.SignRunning, Tone: report.Accent}
		}
		badges = append(badges, sign)
	}
	signs := report.Truncate(t.Badges(badges), c.badges*2)
	var calls, bar, verdict string
	if totals.Calls > 0 {
		calls = report.Tokens(totals.Calls)
	}
	if c.bar > 0 && len(v.list.costly) > 0 && !e.isHeading() {
		bar = "  " + t.Faint.Render(report.Bar(analysis.Share(totals, v.list.entries[v.list.costly[0]].totals()), c.bar-2))
	}
	if known.troubled && c.verdict > 0 {
		verdict = "  " + t.Tone(known.verdict.Tone).Render(report.Truncate(known.verdict.Text, c.verdict-2))
	}
	start := report.DayAndClock(e.trace.Start())
	if v.list.severalYears {
		start = report.Stamp(e.trace.Start())
	}
	if width := max(c.time-2, 0); len(start) > width { // the seconds go first, then the time of day
		start = start[:max(strings.LastIndexAny(start[:width+1], ": "), 0)]
	}
	return t.Muted.Render(report.Pad(start, c.time)) + view.Spread(v.label(index, c.name+c.badges), signs, c.name+c.badges) +
		report.PadLeft(report.Duration(e.duration), c.duration) + report.PadLeft(calls, c.calls) +
		t.Muted.Render(report.PadLeft(report.Flow(totals), c.tokens)) + t.Cost.Render(report.PadLeft(report.CostsOf(v.list.totals).Cost(totals), c.cost)) +
		report.Pad(bar, c.bar) + verdict
}

func (v *View) label(index, width int) string {
	t, e := v.env.Theme, v.list.entries[index]
	root := e.trace.Root()
	var lead string
	switch {
	case e.isHeading():
		if lead = t.Muted.Render("▾ "); v.isFolded(e.session) {
			lead = t.Accent.Render("▸ ")
		}
		name := report.Clip(e.trace.Snapshot().Text(e.session), width/2)
		if project := root.Project(); project != "" {
			name = report.Clip(path.Base(strings.ReplaceAll(project, `\`, "/")), width/2)
		}
		return lead + t.Strong.Render(name) + t.Muted.Render("  "+view.Dotted(report.Plural(len(e.turns), "turn"), report.Clip(root.Title(), width)))
	case e.session == 0:
	case index+1 < len(v.list.entries) && v.list.entries[index+1].session == e.session:
		lead = t.Faint.Render("├ ")
	default:
		lead = t.Faint.Render("└ ")
	}
	if v.env.Marked == e.trace.Key() {
		lead += t.Accent.Render("◆ ")
	}
	if root.IsPlaceholder() && root.HasChildren() {
		root = e.trace.Span(1)
	}
	text := lead + report.Clip(cmp.Or(root.Title(), root.Name()), width)
	const idWidth = 9
	if id := e.trace.ID(); root.Title() == "" && id != root.Name() && report.Width(text)+idWidth+2 <= width-len("✗1 ✂1") {
		text += t.Muted.Render("  " + report.Clip(id, idWidth))
	}
	return text
}

// preview gives the verdict on the chosen trace.
func (v *View) preview() []string {
	t, e, width := v.env.Theme, v.current(), v.env.Width
	if e.isHeading() {
		session := report.Clip(e.trace.Snapshot().Text(e.session), width/2)
		return []string{
			view.Rule(t, t.Muted.Render("session ")+session, "", width),
			"  " + view.Dotted(report.TokenParts(e.totals()), report.ExactCost(e.totals())),
			"  " + t.Muted.Render(report.Clip(e.trace.Root().Project(), width)),
		}
	}
	lines := []string{view.Rule(t, t.Muted.Render("trace ")+report.Clip(e.trace.ID(), width/2), t.Muted.Render(report.Plural(e.trace.Totals().Spans, "span")), width)}
	verdict := v.outcomes[e.trace.Key()].verdict
	for _, line := range report.Wrap(verdict.Text, width-4) {
		lines = append(lines, "  "+t.Tone(verdict.Tone).Render(line))
	}
	return lines
}
