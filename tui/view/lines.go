package view

import (
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// Dotted joins the parts that are not empty with " · ".
func Dotted(parts ...string) string { return termtext.JoinPresent(" · ", parts...) }

// Spread puts left and right at the two ends of a line. If both do not fit, left is cut first.
func Spread(left, right string, width int) string {
	if right == "" {
		return termtext.Pad(left, width)
	}
	right = termtext.Truncate(" "+right, width)
	return termtext.Pad(left, width-termtext.Width(right)) + right
}

// Fill returns a copy of lines that is exactly height long, cut off or padded with empty lines.
func Fill(lines []string, height int) []string {
	filled := make([]string, max(height, 0))
	copy(filled, lines)
	return filled
}

// Beside joins two panes line by line. The left one is made width cells wide.
func Beside(left []string, width int, gap string, right []string) []string {
	height := max(len(left), len(right))
	joined := Fill(left, height)
	right = Fill(right, height)
	for i := range joined {
		joined[i] = termtext.Pad(joined[i], width) + gap + right[i]
	}
	return joined
}

// Divider is a horizontal line across width cells, less a cell of margin on either
// side. Left and right are styled text to set into it near its ends, and may be empty.
func Divider(t *theme.Theme, left, right string, width int) string {
	if left != "" {
		left = t.Faint.Render("─ ") + left + " "
	}
	if right != "" {
		right = " " + right + t.Faint.Render(" ─")
	}
	const margins = 2
	return " " + left + dashes(t, width-margins-termtext.Width(left+right)) + right
}

func dashes(t *theme.Theme, count int) string {
	return t.Faint.Render(strings.Repeat("─", max(count, 0)))
}

// LabelAt returns the index of the label at cell x, where labels stand side by side from cell 0.
func LabelAt(labels []string, x int) (index int, ok bool) {
	if x < 0 {
		return 0, false
	}
	for i, label := range labels {
		x -= termtext.Width(label)
		if x < 0 {
			return i, true
		}
	}
	return 0, false
}
