package view

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/tui/theme"
)

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Cut shortens styled text to at most width cells, with an ellipsis.
func Cut(text string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(text, width, "…")
}

// Left cuts or pads styled text to exactly width cells.
func Left(text string, width int) string {
	text, gap := fit(text, width)
	return text + gap
}

// Right is like Left, with the padding in front.
func Right(text string, width int) string {
	text, gap := fit(text, width)
	return gap + text
}

func fit(text string, width int) (fitted, gap string) {
	cells := ansi.StringWidth(text)
	if cells > width {
		text = Cut(text, width)
		cells = ansi.StringWidth(text)
	}
	return text, Spaces(width - cells)
}

// Spread puts left and right at the two ends of a line. Left gives way first.
func Spread(left, right string, width int) string {
	if right == "" {
		return Left(left, width)
	}
	right = Cut(" "+right, width)
	return Left(left, width-ansi.StringWidth(right)) + right
}

// Fill returns exactly height lines, by cutting lines off or adding empty ones.
func Fill(lines []string, height int) []string {
	height = max(height, 0)
	lines = lines[:min(len(lines), height):min(len(lines), height)]
	return append(lines, make([]string, height-len(lines))...)
}

// Beside joins two panes line by line. The left one is made width cells wide.
func Beside(left []string, width int, gap string, right []string) []string {
	lines := Fill(nil, max(len(left), len(right)))
	left, right = Fill(left, len(lines)), Fill(right, len(lines))
	for i := range lines {
		lines[i] = Left(left[i], width) + gap + right[i]
	}
	return lines
}

// Rule is a line across width cells, with a margin, and with styled text near
// either end if that is not empty.
func Rule(t *theme.Theme, left, right string, width int) string {
	if left != "" {
		left = t.Faint.Render("─ ") + left + " "
	}
	if right != "" {
		right = " " + right + t.Faint.Render(" ─")
	}
	gap := width - 2 - ansi.StringWidth(left+right)
	return " " + left + t.Faint.Render(strings.Repeat("─", max(gap, 0))) + right
}

// Row is a row of a list, width cells wide. Its first two cells hold the cursor.
func Row(t *theme.Theme, text string, width int, chosen bool) string {
	if chosen {
		return t.Selected.Over(Left(t.Accent.Render("▶ ")+text, width))
	}
	return Left("  "+text, width)
}

// Bar draws a share from 0 to 1 in up to width cells, to an eighth of a cell.
// Anything above zero shows.
func Bar(share float64, width int) string {
	if !(share > 0) || width <= 0 {
		return ""
	}
	eighths := max(int(math.Round(min(share, 1)*float64(width)*8)), 1)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Notice fills a view that has nothing else to show, with lines in its middle.
func Notice(env *Env, lines ...string) []string {
	out := Fill(nil, (env.Height-len(lines))/2)
	for _, line := range lines {
		out = append(out, Spaces((env.Width-ansi.StringWidth(line))/2)+line)
	}
	return out
}
