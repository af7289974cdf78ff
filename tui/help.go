package tui

import (
	"slices"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	helpTitle       = "Help"
	helpColumnWidth = 39
	helpKeyWidth    = 7
	helpColumns     = 4
)

// newHelp returns the page of keys, signs and filter terms.
func newHelp(env *view.Env) *view.Page {
	return view.NewPage(env, helpTitle, func(width int) []string {
		t := env.Theme
		var sections [][]string
		for _, group := range keys.Groups() {
			section := []string{t.Strong.Render(group.Title)}
			for _, binding := range group.Bindings {
				section = append(section, helpLine(t.Accent, binding.Help().Key, binding.Help().Desc))
			}
			sections = append(sections, section)
		}
		return inColumns(append(sections, signsHelp(t), filterHelp(t)), min(max(width/helpColumnWidth, 1), helpColumns))
	})
}

func helpLine(style theme.Style, label, words string) string {
	return style.Render(report.Pad(label, helpKeyWidth)) + " " + words
}

func signsHelp(t *theme.Theme) []string {
	return []string{
		t.Strong.Render("Signs"),
		helpLine(t.Error, report.SignError, "failed"),
		helpLine(t.Warning, report.SignTruncated, "cut off at the token limit"),
		helpLine(t.Warning, report.SignFiltered, "stopped by a content filter"),
		helpLine(t.Warning, report.SignLoop, "the same tool call, again"),
		helpLine(t.Warning, report.SignTripped, "a guardrail tripped"),
		helpLine(t.Warning, report.SignNoUsage, "no token counts"),
		helpLine(t.Text, "3k→610", "tokens in and out"),
		helpLine(t.Cost, "Σ$", "with everything below it"),
		helpLine(t.Cost, "$? ≥$", "unpriced; partly unpriced"),
		helpLine(t.Text, "██ ░░", "on, off the critical path"),
	}
}

func filterHelp(t *theme.Theme) []string {
	return []string{
		t.Strong.Render("Filter") + t.Muted.Render("  every term must hold"),
		"refund  " + t.Muted.Render("a word, in any value"),
		"is:error  finish:length  at:14:03",
		"agent:critic,planner  -kind:tool",
		"cost>0.01  duration>2s  top_k>3",
	}
}

// inColumns puts each section at the foot of the column that is then shortest.
func inColumns(sections [][]string, count int) (lines []string) {
	columns := make([][]string, count)
	for _, section := range sections {
		shortest := 0
		for i, column := range columns {
			if len(column) < len(columns[shortest]) {
				shortest = i
			}
		}
		columns[shortest] = slices.Concat(columns[shortest], section, []string{""})
	}
	for i, column := range columns {
		lines = view.Beside(lines, i*helpColumnWidth, "  ", column)
	}
	return lines[:len(lines)-1]
}
