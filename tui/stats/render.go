package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// headLines are the groupings and the table's heading.
const headLines = 2

// layout is how many lines each part of the view has, from the top.
type layout struct {
	width                        int
	summary, rows, notes, charts int
}

func (v *View) layout() layout {
	const fewestRows, shortestCharts, tallestCharts, tall = 3, 5, 20, 30
	l, height := layout{width: v.env.Width}, v.env.Height
	if v.table != nil {
		l.summary, l.notes = len(v.summary()), len(report.StatsNotes(v.table.stats))
	}
	if height < tall {
		l.summary, l.notes = min(l.summary, height/7), min(l.notes, height/16)
	}
	free := height - l.summary - headLines - l.notes
	l.charts = min(max(free-v.rows()-1, free/2), tallestCharts)
	if l.charts < shortestCharts || free-l.charts < min(fewestRows, v.rows()) {
		l.charts = 0
	}
	l.rows = max(free-l.charts, 1)
	return l
}

// Render implements view.View.
func (v *View) Render() []string {
	env, t := v.env, v.env.Theme
	switch {
	case env.Snapshot.Len() == 0:
		return view.NoData(env)
	case v.table == nil:
		return view.Notice(env, t.Muted.Render("Adding up…"))
	case len(v.table.stats.Groups) == 0 && v.table.filter != nil && v.prompt == nil:
		return view.Notice(env, t.Strong.Render("No span matches the filter"), "", t.Muted.Render("/ changes it, esc clears it"))
	}
	l := v.layout()
	lines := v.summary()[:l.summary]
	lines = append(lines, v.groupingLine())
	lines = append(lines, view.Fill(v.tableLines(l), l.rows+1)...)
	lines = append(lines, v.chartLines(l)...)
	for _, note := range report.StatsNotes(v.table.stats)[:l.notes] {
		lines = append(lines, " "+t.Muted.Render(report.Clip(note, l.width-2)))
	}
	return lines
}

// summary has a line for each part of report's, or for two if they fit.
func (v *View) summary() (lines []string) {
	t := v.env.Theme
	for i, text := range report.StatsSummary(v.table.stats) {
		last := len(lines) - 1
		switch {
		case i == 0:
			lines = append(lines, " "+t.Strong.Render(text))
		case i%2 == 1 && report.Width(lines[last]+text)+4 < v.env.Width:
			lines[last] += t.Faint.Render(" · ") + text
		default:
			lines = append(lines, " "+report.Truncate(text, v.env.Width-2))
		}
	}
	return lines
}

// groupingsStart is the cell where the names of the groupings start.
const groupingsStart = len(" - by ")

// groupings lists as many names as fit around the chosen one, each with a cell on either side.
func (v *View) groupings() []string {
	names := usualKeys
	if !slices.Contains(names, v.by()) {
		names = append([]string{v.by()}, names...)
	}
	room := v.env.Width - groupingsStart - report.Width(v.place()) - 6
	for len(names) > 1 && report.Width(strings.Join(names, "  "))+2 > room {
		if slices.Index(names, v.by()) > len(names)/2 {
			names = names[1:]
		} else {
			names = names[:len(names)-1]
		}
	}
	return names
}

func (v *View) keyAt(x int) string {
	x -= groupingsStart
	for _, name := range v.groupings() {
		if width := report.Width(name) + 2; x < 0 || x >= width {
			x -= width
			continue
		}
		return name
	}
	return ""
}

func (v *View) groupingLine() string {
	t := v.env.Theme
	if v.prompt != nil {
		typed, _ := view.InputLine(t, *v.prompt, v.env.Width/3)
		hint := t.Muted.Render("run,agent or any attribute")
		return view.Rule(t, t.Accent.Render("group by ")+typed, hint, v.env.Width)
	}
	left := t.Muted.Render("by ")
	for _, name := range v.groupings() {
		if name == v.by() {
			left += t.Accent.Bold().Render("[" + report.Line(name) + "]")
		} else {
			left += t.Muted.Render(" " + name + " ")
		}
	}
	return view.Rule(t, left, t.Muted.Render(v.place()), v.env.Width)
}

// place says where the cursor is among the groups, or that others are on their way.
func (v *View) place() string {
	switch groups := len(v.table.stats.Groups); {
	case v.awaited != nil:
		return "grouping…"
	case v.cursor.Row == 0:
		return report.Plural(groups, "group")
	default:
		return fmt.Sprintf("%s of %s", report.Count(v.cursor.Row), report.Count(groups))
	}
}

func (v *View) name(t *table, g *stats.Group) string {
	if g == &t.stats.Total {
		return "total"
	}
	return v.env.Privacy.GroupKey(t.stats.By, g)
}

func (v *View) tableLines(l layout) []string {
	const steadyRows, cursorCells, gap = 64, 2, "  "
	t, summary := v.env.Theme, v.table.stats
	// Widths also fit the first rows, so that scrolling seldom changes them.
	var measured []*stats.Group
	end := min(v.cursor.Top+l.rows, v.rows())
	for row := 0; row < max(end, min(steadyRows, v.rows())); row++ {
		if row == steadyRows {
			row = max(row, v.cursor.Top)
		}
		measured = append(measured, v.groupAt(row))
	}
	title := report.Line(strings.Join(report.KeyTitles(summary), " / "))
	nameWidth := report.Width(title) + 2
	for _, g := range measured {
		nameWidth = max(nameWidth, report.Width(report.Clip(v.name(v.table, g), l.width)))
	}
	room := l.width - cursorCells - 2
	columns, widths := report.FitColumns(report.StatsColumns(summary, l.width), measured, max(room-min(nameWidth, l.width/4), 1), summary.Order)
	for _, width := range widths {
		room -= width + len(gap)
	}
	nameWidth = max(min(nameWidth, room), 5)

	heading := report.Pad(v.heading(title, "key"), nameWidth)
	for i, column := range columns {
		if title := v.heading(column.Title, column.Order); column.Right || column.Order == summary.Order {
			heading += report.PadLeft(title, widths[i]+len(gap))
		} else {
			heading += gap + report.Pad(title, widths[i])
		}
	}
	var lines []string
	for row := v.cursor.Top; row < end; row++ {
		g, style := v.groupAt(row), t.Text
		if row == 0 {
			style = t.Strong
		} else if g.Values[0].Text == "" {
			style = t.Muted
		}
		text := report.Pad(style.Render(report.Clip(v.name(v.table, g), nameWidth)), nameWidth)
		for i, column := range columns {
			cell, pad := column.Cell(g), report.Pad
			if column.Right {
				pad = report.PadLeft
			}
			text += gap + pad(cmp.Or(v.columnStyle(column), t.Tone(cell.Tone), style).Render(cell.Text), widths[i])
		}
		lines = append(lines, view.Row(t, text, l.width-1, row == v.cursor.Row))
	}
	return append([]string{view.Row(t, heading, l.width, false)}, view.WithScrollbar(t, lines, l.width, v.cursor.Top, v.rows())...)
}

// heading marks the column that the groups are sorted by.
func (v *View) heading(title string, order stats.Order) string {
	if order == v.table.stats.Order {
		return v.env.Theme.Accent.Render(map[bool]string{true: "↑", false: "↓"}[order == "key"] + title)
	}
	return v.env.Theme.Muted.Render(title)
}

func (v *View) columnStyle(column report.StatsColumn) theme.Style {
	switch t := v.env.Theme; column.Order {
	case "cost":
		return t.Cost
	case "input":
		return t.Input
	case "output":
		return t.Output
	}
	return ""
}
