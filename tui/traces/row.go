package traces

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// gap separates two columns.
const gap = "  "

// columnWidths each include their gap. A column that has no room has the width 0.
type columnWidths struct {
	start, name, badges, scores, duration, calls, tokens, cost, bar, verdict int
}

// columnWidths admits the columns that fit, and then spends what is left on the seconds
// of the start, more badges, a bar of the cost, longer names and the verdict, in that order.
// Questions get two fifths of the line before any column.
func (v *View) columnWidths() columnWidths {
	const (
		minName      = 20
		maxName      = 60
		secondsWidth = 4
		moreBadges   = 4
		barWidth     = 12
		minScores    = 17
		maxScores    = 40
	)
	startWidth := 14
	if v.newestEnd() == 0 {
		startWidth = 0
	}
	nameWidth := minName
	if v.env.ShowsAllContent() {
		nameWidth = max(v.env.Width*2/5, minName)
	}
	scoresWidth := 0
	if v.env.Snapshot.HasScores() {
		scoresWidth = view.Clamp(v.env.Width/5, minScores, maxScores)
	}
	var w columnWidths
	room := view.FitColumns(v.env.Width-view.CursorWidth-view.ScrollbarWidth-nameWidth,
		view.Want{Width: 11, Into: &w.cost},
		view.Want{Width: 7, Into: &w.badges},
		view.Want{Width: scoresWidth, Into: &w.scores},
		view.Want{Width: startWidth, Into: &w.start},
		view.Want{Width: 8, Into: &w.duration},
		view.Want{Width: 10, Into: &w.tokens},
		view.Want{Width: 7, Into: &w.calls})
	if w.start > 0 && room > minName {
		w.start += secondsWidth
		room -= secondsWidth
	}
	if room > minName {
		w.badges += moreBadges
		w.bar = barWidth
		room -= moreBadges + barWidth
	}
	w.name = nameWidth + room
	if room > maxName {
		w.name = max(min(minName+room/3, maxName), nameWidth)
		w.verdict = nameWidth + room - w.name
	}
	return w
}

// row draws an entry: a trace, or the heading of a session.
func (v *View) row(index int, widths columnWidths) string {
	t := v.env.Theme
	entry := v.listing.Entries[index]
	totals := entry.Totals()
	var analysed outcome // stays empty for a heading, and until the trace has been analysed
	if !entry.IsHeading() {
		analysed = v.outcomes[entry.Trace.Key()]
	}
	// Badges may take some of the name's room.
	labelWidth := widths.name + widths.badges
	badges := termtext.Truncate(t.Badges(v.badges(entry, analysed)), 2*widths.badges)
	var calls, verdict string
	if totals.Calls > 0 {
		calls = wording.Tokens(totals.Calls)
	}
	if analysed.hasProblems && widths.verdict > 0 {
		text := termtext.Truncate(analysed.verdict.Text, widths.verdict-len(gap))
		verdict = gap + t.Tone(analysed.verdict.Tone).Render(text)
	}
	cost := wording.CostsOf(v.listing.Totals).Cost(totals)
	return t.Muted.Render(v.startCell(entry, widths.start)) +
		view.Spread(v.label(index, labelWidth), badges, labelWidth) +
		v.scoresCell(analysed, widths.scores) +
		termtext.PadLeft(wording.Duration(entry.Duration), widths.duration) +
		termtext.PadLeft(calls, widths.calls) +
		t.Muted.Render(termtext.PadLeft(wording.Flow(totals), widths.tokens)) +
		t.Cost.Render(termtext.PadLeft(cost, widths.cost)) +
		termtext.Pad(v.costBar(entry, widths.bar), widths.bar) +
		verdict
}

func (v *View) badges(entry *listing.Entry, analysed outcome) []termtext.Badge {
	badges := wording.TotalsBadges(entry.Totals())
	if v.listing.Filter == nil { // findings are about whole traces, not about the spans that match
		badges = append(badges, analysed.badges...)
	}
	if entry.IsHeading() {
		return badges
	}
	switch entry.Trace.Activity(v.env.Watch()) {
	case model.Running:
		badges = append(badges, termtext.Badge{Text: wording.SignRunning, Tone: termtext.Accent})
	case model.Unfinished:
		badges = append(badges, termtext.Badge{Text: wording.SignStopped, Tone: termtext.Muted})
	}
	return badges
}

func (v *View) scoresCell(analysed outcome, width int) string {
	if width == 0 {
		return ""
	}
	return termtext.Pad(gap+termtext.Truncate(v.env.Theme.Badges(analysed.scores), width-len(gap)), width)
}

// startCell is when a trace began. To fit, it drops the seconds and then the time of day.
func (v *View) startCell(entry *listing.Entry, width int) string {
	start := wording.DayAndClock(entry.Trace.Start())
	if v.listing.SeveralYears {
		start = wording.Stamp(entry.Trace.Start())
	}
	if room := max(width-len(gap), 0); len(start) > room {
		lastBreak := strings.LastIndexAny(start[:room+1], ": ")
		start = start[:max(lastBreak, 0)]
	}
	return termtext.Pad(start, width)
}

// costBar compares a trace with the costliest.
func (v *View) costBar(entry *listing.Entry, width int) string {
	if width == 0 || len(v.listing.Costly) == 0 || entry.IsHeading() {
		return ""
	}
	costliest := v.listing.Entries[v.listing.Costly[0]]
	share := analysis.Share(entry.Totals(), costliest.Totals())
	return gap + v.env.Theme.Faint.Render(chart.Bar(share, width-len(gap)))
}

func (v *View) label(index, width int) string {
	if entry := v.listing.Entries[index]; entry.IsHeading() {
		return v.sessionLabel(entry, width)
	}
	return v.traceLabel(index, width)
}

// sessionLabel names a session by its project, or else by its id, and gives its title.
func (v *View) sessionLabel(heading *listing.Entry, width int) string {
	t := v.env.Theme
	foldMark := t.Muted.Render("▾ ")
	if v.isFolded(heading.Session) {
		foldMark = t.Accent.Render("▸ ")
	}
	root := heading.Trace.Root()
	snapshot := heading.Trace.Snapshot()
	name := cmp.Or(v.projectNames[root.Project()], snapshot.Text(heading.Session))
	title := termtext.Clip(cmp.Or(snapshot.SessionTitle(heading.Session), root.Title()), width)
	about := view.Dotted(title, t.Muted.Render(wording.Plural(len(heading.Turns), "turn")))
	return foldMark + t.Strong.Render(termtext.Clip(name, width/2)) + gap + about
}

// traceLabel is the first of these that there is to show: a search's excerpt, the trace's
// question, its title, or the root's name with, where there is room, the trace's id.
func (v *View) traceLabel(index, width int) string {
	const (
		idWidth       = 9
		roomForBadges = 9
	)
	t := v.env.Theme
	trace := v.listing.Entries[index].Trace
	label := t.Faint.Render(v.guide(index))
	if v.env.Marked == trace.Key() {
		label += t.Accent.Render("◆ ")
	}
	if excerpt, ok := v.excerptOf(trace); ok {
		return label + view.Excerpt(t, excerpt, width-termtext.Width(label))
	}
	if asked := v.questionOf(trace); asked != "" {
		return label + termtext.Truncate(asked, width)
	}
	root := trace.Root()
	if root.IsPlaceholder() && root.HasChildren() {
		root = trace.Span(1) // the first child has a real name
	}
	label += termtext.Clip(cmp.Or(root.Title(), root.Name()), width)
	needsID := root.Title() == "" && trace.ID() != root.Name()
	if needsID && termtext.Width(label)+len(gap)+idWidth+roomForBadges <= width {
		label += t.Muted.Render(gap + termtext.Clip(trace.ID(), idWidth))
	}
	return label
}

// guide is the line that ties a turn to its session's heading, or "" outside a session.
func (v *View) guide(index int) string {
	entries := v.listing.Entries
	session := entries[index].Session
	switch {
	case session == 0:
		return ""
	case index+1 < len(entries) && entries[index+1].Session == session:
		return "├ "
	}
	return "└ "
}
