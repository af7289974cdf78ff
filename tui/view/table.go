package view

import (
	"strings"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// Column is a column of a list. One with no width is not drawn.
type Column struct {
	Title string
	Width int
	Left  bool // its title is aligned to the left
}

// Heading is a rule that carries the titles of columns. A title may be styled.
func Heading(t *theme.Theme, columns []Column, width int) string {
	dashes := func(n int) string { return t.Faint.Render(strings.Repeat("─", max(n, 0))) }
	line, end := " ", 0
	for _, column := range columns {
		start := end
		if end += column.Width; column.Title == "" || column.Width == 0 {
			continue
		}
		title := report.Truncate(column.Title, column.Width-2)
		if !column.Left {
			start = end - report.Width(title)
		}
		line += dashes(start-1-report.Width(line)) + " " + t.Muted.Render(title) + " "
	}
	return line + dashes(width-1-report.Width(line))
}

// WithScrollbar makes lines width cells wide. If they are only a part of total
// lines, from top on, the last cell shows which part.
func WithScrollbar(t *theme.Theme, lines []string, width, top, total int) []string {
	height := len(lines)
	if total <= height {
		return lines
	}
	size := max(height*height/total, 1)
	first := (top*(height-size) + (total-height)/2) / (total - height)
	barred := make([]string, height)
	for i, line := range lines {
		bar := t.Faint.Render("│")
		if i >= first && i < first+size {
			bar = t.Muted.Render("┃")
		}
		barred[i] = report.Pad(line, width-1) + bar
	}
	return barred
}

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) string { return report.JoinPresent(" · ", parts...) }
