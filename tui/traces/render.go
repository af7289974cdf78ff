package traces

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/listing"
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
	if v.list.Entries[v.list.Newest].Trace.End() != 0 {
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
	case len(v.rows) == 0 && (v.building.Busy() && v.env.Filter == nil || v.search != nil):
		return view.Notice(v.env, t.Muted.Render("Working…"))
	case len(v.rows) == 0:
		return view.Notice(v.env, t.Strong.Render("No span matches "+report.Clip(v.list.Filter.String(), v.env.Width)),
			t.Warning.Render(report.Clip(view.Doubt(v.list.Selection), v.env.Width)), t.Muted.Render("/ starts another filter; esc goes back"))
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
	t, totals := v.env.Theme, v.list.Totals
	parts := []string{t.Strong.Render(report.Plural(totals.Traces, "trace"))}
	if v.list.Filter != nil {
		parts = append(parts, t.Accent.Render(view.Found(v.list.Selection, v.env.Privacy.Content)))
	}
	if totals.Calls > 0 {
		parts = append(parts, report.Plural(totals.Calls, "call"), report.Flow(totals), t.Cost.Render(report.Cost(totals)))
	}
	parts = append(parts, t.Badges(report.TotalsBadges(totals)))
	if totals.Unpriced > 0 {
		parts = append(parts, t.Warning.Render(report.Count(totals.Unpriced)+" unpriced"))
	}
	if dropped := v.env.Snapshot.Dropped().Traces; dropped > 0 && v.list.Filter == nil {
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
	if v.list.Order != listing.OldestFirst {
		modes = append(modes, t.Accent.Render(v.list.Order.String()))
	}
	return view.Heading(t, []view.Column{
		{Width: 2}, {Title: "start, " + report.Zone(v.list.Entries[v.list.Newest].Trace.End()), Width: c.time, Left: true},
		{Title: view.Dotted(modes...), Width: c.name + c.badges, Left: true}, {Title: "time", Width: c.duration},
		{Title: "calls", Width: c.calls}, {Title: "in→out", Width: c.tokens}, {Title: "cost", Width: c.cost},
	}, v.env.Width)
}

func (v *View) row(index int, c columns) string {
	t, e := v.env.Theme, v.list.Entries[index]
	totals := e.Totals()
	var known outcome
	if !e.IsHeading() {
		known = v.outcomes[e.Trace.Key()]
	}
	badges := report.TotalsBadges(totals)
	if v.list.Filter == nil {
		badges = append(badges, known.badges...)
	}
	if e.Trace.Running() && !e.IsHeading() {
		sign := report.Badge{Text: report.SignStopped, Tone: report.Muted}
		if v.env.IsLive(e.Trace) {
			sign = report.Badge{Text: report.SignRunning, Tone: report.Accent}
		}
		badges = append(badges, sign)
	}
	signs := report.Truncate(t.Badges(badges), c.badges*2)
	var calls, bar, verdict string
	if totals.Calls > 0 {
		calls = report.Tokens(totals.Calls)
	}
	if c.bar > 0 && len(v.list.Costly) > 0 && !e.IsHeading() {
		bar = "  " + t.Faint.Render(report.Bar(analysis.Share(totals, v.list.Entries[v.list.Costly[0]].Totals()), c.bar-2))
	}
	if known.troubled && c.verdict > 0 {
		verdict = "  " + t.Tone(known.verdict.Tone).Render(report.Truncate(known.verdict.Text, c.verdict-2))
	}
	start := report.DayAndClock(e.Trace.Start())
	if v.list.SeveralYears {
		start = report.Stamp(e.Trace.Start())
	}
	if width := max(c.time-2, 0); len(start) > width { // the seconds go first, then the time of day
		start = start[:max(strings.LastIndexAny(start[:width+1], ": "), 0)]
	}
	return t.Muted.Render(report.Pad(start, c.time)) + view.Spread(v.label(index, c.name+c.badges), signs, c.name+c.badges) +
		report.PadLeft(report.Duration(e.Duration), c.duration) + report.PadLeft(calls, c.calls) +
		t.Muted.Render(report.PadLeft(report.Flow(totals), c.tokens)) + t.Cost.Render(report.PadLeft(report.CostsOf(v.list.Totals).Cost(totals), c.cost)) +
		report.Pad(bar, c.bar) + verdict
}

func (v *View) label(index, width int) string {
	t, e := v.env.Theme, v.list.Entries[index]
	root := e.Trace.Root()
	var lead string
	switch {
	case e.IsHeading():
		if lead = t.Muted.Render("▾ "); v.isFolded(e.Session) {
			lead = t.Accent.Render("▸ ")
		}
		name := report.Clip(e.Trace.Snapshot().Text(e.Session), width/2)
		if project := root.Project(); project != "" {
			name = report.Clip(path.Base(strings.ReplaceAll(project, `\`, "/")), width/2)
		}
		return lead + t.Strong.Render(name) + t.Muted.Render("  "+view.Dotted(report.Plural(len(e.Turns), "turn"), report.Clip(root.Title(), width)))
	case e.Session == 0:
	case index+1 < len(v.list.Entries) && v.list.Entries[index+1].Session == e.Session:
		lead = t.Faint.Render("├ ")
	default:
		lead = t.Faint.Render("└ ")
	}
	if v.env.Marked == e.Trace.Key() {
		lead += t.Accent.Render("◆ ")
	}
	if root.IsPlaceholder() && root.HasChildren() {
		root = e.Trace.Span(1)
	}
	text := lead + report.Clip(cmp.Or(root.Title(), root.Name()), width)
	const idWidth = 9
	if id := e.Trace.ID(); root.Title() == "" && id != root.Name() && report.Width(text)+idWidth+2 <= width-len("✗1 ✂1") {
		text += t.Muted.Render("  " + report.Clip(id, idWidth))
	}
	return text
}

// preview gives the verdict on the chosen trace.
func (v *View) preview() []string {
	t, e, width := v.env.Theme, v.current(), v.env.Width
	if e.IsHeading() {
		session := report.Clip(e.Trace.Snapshot().Text(e.Session), width/2)
		return []string{
			view.Rule(t, t.Muted.Render("session ")+session, "", width),
			"  " + view.Dotted(report.TokenParts(e.Totals()), report.ExactCost(e.Totals())),
			"  " + t.Muted.Render(report.Clip(e.Trace.Root().Project(), width)),
		}
	}
	lines := []string{view.Rule(t, t.Muted.Render("trace ")+report.Clip(e.Trace.ID(), width/2), t.Muted.Render(report.Plural(e.Trace.Totals().Spans, "span")), width)}
	verdict := v.outcomes[e.Trace.Key()].verdict
	for _, line := range report.Wrap(verdict.Text, width-4) {
		lines = append(lines, "  "+t.Tone(verdict.Tone).Render(line))
	}
	return lines
}
