package view

import (
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// The cells that a list takes for itself, at the start and the end of each row.
const (
	CursorWidth    = 2
	ScrollbarWidth = 1
)

// Row is a row of a list, width cells wide. Its first CursorWidth cells show whether it is chosen.
func Row(t *theme.Theme, text string, width int, chosen bool) string {
	if chosen {
		return t.Selected.Over(termtext.Pad(t.Accent.Render("▶ ")+text, width))
	}
	return termtext.Pad("  "+text, width)
}

// List is the part of a list that is on screen.
type List struct {
	Top           int // the first row on screen
	Rows          int // in the whole list
	Width, Height int
}

// Render returns Height lines, with a scrollbar if some rows are off screen. It calls
// draw only for the rows on screen. Draw should leave ScrollbarWidth cells free.
func (l List) Render(t *theme.Theme, draw func(row int) string) []string {
	lines := make([]string, l.Height)
	for line := range min(l.Height, l.Rows-l.Top) {
		lines[line] = draw(l.Top + line)
	}
	hidden := l.Rows - l.Height
	if hidden <= 0 {
		return lines
	}
	thumbSize := max(l.Height*l.Height/l.Rows, 1)
	thumbTop := (l.Top*(l.Height-thumbSize) + hidden/2) / hidden // rounded to the nearest line
	for i, line := range lines {
		bar := t.Faint.Render("│")
		if i >= thumbTop && i < thumbTop+thumbSize {
			bar = t.Muted.Render("┃")
		}
		lines[i] = termtext.Pad(line, l.Width-ScrollbarWidth) + bar
	}
	return lines
}

// Column is a column of a list. One with no width is not drawn.
type Column struct {
	Title string
	Width int
	Left  bool // its title is aligned to the left
}

// Heading is a divider that carries the titles of columns. A title may be styled.
func Heading(t *theme.Theme, columns []Column, width int) string {
	const spacesAroundTitle = 2
	line := " "
	end := 0
	for _, column := range columns {
		start := end
		end += column.Width
		if column.Title == "" || column.Width == 0 {
			continue
		}
		title := termtext.Truncate(column.Title, column.Width-spacesAroundTitle)
		if !column.Left {
			start = end - termtext.Width(title)
		}
		line += dashes(t, start-1-termtext.Width(line)) + " " + t.Muted.Render(title) + " "
	}
	return line + dashes(t, width-1-termtext.Width(line))
}
