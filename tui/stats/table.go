package stats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// gap separates two columns.
const gap = "  "

// byKey is the order of the groups' names, the only one that ascends.
const byKey stats.Order = "key"

// fittedTable is the columns that are drawn, with their widths.
type fittedTable struct {
	nameTitle string
	nameWidth int
	columns   []report.StatsColumn
	widths    []int
}

// tableLines draws the columns' titles, and then height lines of rows.
func (v *View) tableLines(height int) []string {
	t := v.env.Theme
	fitted := v.fitTable(height)
	list := view.List{Top: v.cursor.Top, Rows: v.rowCount(), Width: v.env.Width, Height: height}
	rows := list.Render(t, func(row int) string {
		return view.Row(t, v.rowText(row, fitted), list.Width-view.ScrollbarWidth, row == v.cursor.Row)
	})
	return append([]string{view.Row(t, v.titlesText(fitted), list.Width, false)}, rows...)
}

// fitTable chooses the columns. A name is cut only once all that may be left out are.
func (v *View) fitTable(height int) fittedTable {
	const (
		minNameWidth = 5
		sortMark     = 2
		rightMargin  = 2
	)
	summary := v.table.stats
	width := v.env.Width
	groups := v.groupsToMeasure(height)
	fitted := fittedTable{nameTitle: termtext.Line(strings.Join(report.KeyTitles(summary), " / "))}
	widestName := termtext.Width(fitted.nameTitle) + sortMark
	for _, group := range groups {
		widestName = max(widestName, termtext.Width(termtext.Clip(v.groupName(v.table, group), width)))
	}
	room := width - view.CursorWidth - rightMargin
	roomForFigures := max(room-widestName, 1)
	columns := slices.Concat(v.table.names.SessionColumns(), report.StatsColumns(summary, width))
	fitted.columns, fitted.widths = report.FitColumns(columns, groups, roomForFigures, summary.Order)
	for _, taken := range fitted.widths {
		room -= taken + len(gap)
	}
	fitted.nameWidth = view.Clamp(widestName, minNameWidth, room)
	return fitted
}

// groupsToMeasure is the groups on screen and also the first ones, so that scrolling
// seldom changes the widths.
func (v *View) groupsToMeasure(height int) []*stats.Group {
	const firstRows = 64
	var groups []*stats.Group
	for row := range min(firstRows, v.rowCount()) {
		groups = append(groups, v.groupAt(row))
	}
	for row := max(firstRows, v.cursor.Top); row < min(v.cursor.Top+height, v.rowCount()); row++ {
		groups = append(groups, v.groupAt(row))
	}
	return groups
}

func (v *View) groupName(t *table, group *stats.Group) string {
	if group == &t.stats.Total {
		return "total"
	}
	return strings.Join(t.names.Of(group, v.env.Privacy), " / ")
}

func (v *View) titlesText(fitted fittedTable) string {
	text := termtext.Pad(v.title(fitted.nameTitle, byKey), fitted.nameWidth)
	for i, column := range fitted.columns {
		title := v.title(column.Title, column.Order)
		hasSortMark := column.Order == v.table.stats.Order // which may stand in the gap
		if column.Right || hasSortMark {
			text += termtext.PadLeft(title, len(gap)+fitted.widths[i])
		} else {
			text += gap + termtext.Pad(title, fitted.widths[i])
		}
	}
	return text
}

// title draws a column's title, with an arrow if the groups are sorted by that column.
func (v *View) title(text string, order stats.Order) string {
	t := v.env.Theme
	switch {
	case order != v.table.stats.Order:
		return t.Muted.Render(text)
	case order == byKey:
		return t.Accent.Render("↑" + text)
	}
	return t.Accent.Render("↓" + text)
}

func (v *View) rowText(row int, fitted fittedTable) string {
	t := v.env.Theme
	group := v.groupAt(row)
	rowStyle := t.Text
	if row == totalRow {
		rowStyle = t.Strong
	} else if group.Values[0].Text == "" { // the spans that lack the key
		rowStyle = t.Muted
	}
	name := termtext.Clip(v.groupName(v.table, group), fitted.nameWidth)
	text := termtext.Pad(rowStyle.Render(name), fitted.nameWidth)
	for i, column := range fitted.columns {
		cell := column.Cell(group)
		style := cmp.Or(columnStyle(t, column), t.Tone(cell.Tone), rowStyle)
		if column.Shrinks {
			cell.Text = termtext.Clip(cell.Text, fitted.widths[i])
		}
		pad := termtext.Pad
		if column.Right {
			pad = termtext.PadLeft
		}
		text += gap + pad(style.Render(cell.Text), fitted.widths[i])
	}
	return text
}

// columnStyle is the colour that a figure has in the charts too, or the zero Style.
func columnStyle(t *theme.Theme, column report.StatsColumn) theme.Style {
	switch column.Order {
	case "cost":
		return t.Cost
	case "input":
		return t.Input
	case "output":
		return t.Output
	}
	return ""
}
