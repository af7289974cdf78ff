package view

import (
	"strings"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// Spread puts left and right at the two ends of a line. Left gives way first.
func Spread(left, right string, width int) string {
	if right == "" {
		return report.Pad(left, width)
	}
	right = report.Truncate(" "+right, width)
	return report.Pad(left, width-report.Width(right)) + right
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
		lines[i] = report.Pad(left[i], width) + gap + right[i]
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
	gap := width - 2 - report.Width(left+right)
	return " " + left + t.Faint.Render(strings.Repeat("─", max(gap, 0))) + right
}

// Row is a row of a list, width cells wide. Its first two cells hold the cursor.
func Row(t *theme.Theme, text string, width int, chosen bool) string {
	if chosen {
		return t.Selected.Over(report.Pad(t.Accent.Render("▶ ")+text, width))
	}
	return report.Pad("  "+text, width)
}

// Notice fills a view that has nothing else to show, with lines in its middle.
func Notice(env *Env, lines ...string) []string {
	out := Fill(nil, (env.Height-len(lines))/2)
	for _, line := range lines {
		out = append(out, report.Spaces((env.Width-report.Width(line))/2)+line)
	}
	return out
}

// NoData fills a view while there are no traces, with what is being waited for.
func NoData(env *Env) []string {
	t := env.Theme
	if !env.Loaded {
		return Notice(env, t.Muted.Render("Reading…"))
	}
	lines, reasons := []string{t.Strong.Render("No traces yet"), ""}, env.Sources
	if len(reasons) == 0 && env.Nothing != nil {
		reasons = []string{env.Nothing.Error()}
	}
	// The lines share a left edge, and the indented ones, which are to be pasted, stand out.
	wrapped, widest := report.Wrap(report.Lines(strings.Join(reasons, "\n")), env.Width-4), 0
	for _, line := range wrapped {
		widest = max(widest, report.Width(line))
	}
	for _, line := range wrapped {
		style := t.Muted
		if strings.HasPrefix(line, " ") {
			style = t.Accent
		}
		lines = append(lines, report.Pad(style.Render(line), widest))
	}
	if env.Following {
		lines = append(lines, "", t.Muted.Render("They will show here as they come."))
	}
	return Notice(env, lines...)
}
