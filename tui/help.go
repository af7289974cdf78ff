package tui

import (
	"slices"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	helpColumnWidth = 39
	helpKeyWidth    = 7
	maxHelpColumns  = 4
)

// newHelpPage returns the page of keys, signs and filter terms.
func newHelpPage(env *view.Env) *view.Page {
	return view.NewPage(env, "Help", func(width int) []string {
		var sections [][]string
		for _, group := range keys.Groups() {
			sections = append(sections, keysHelp(env.Theme, group))
		}
		sections = append(sections, signsHelp(env.Theme), filterHelp(env.Theme))
		return inColumns(sections, view.Clamp(width/helpColumnWidth, 1, maxHelpColumns))
	})
}

func keysHelp(t *theme.Theme, group keys.Group) []string {
	lines := []string{t.Strong.Render(group.Title)}
	for _, binding := range group.Bindings {
		lines = append(lines, helpLine(t.Accent, binding.Help().Key, binding.Help().Desc))
	}
	return lines
}

func helpLine(style theme.Style, label, words string) string {
	return style.Render(termtext.Pad(label, helpKeyWidth)) + " " + words
}

func signsHelp(t *theme.Theme) []string {
	return []string{
		t.Strong.Render("Signs"),
		helpLine(t.Text, wording.SignCall+" "+wording.SignTool+" "+wording.SignRetrieval, "a call, a tool, a retrieval"),
		helpLine(t.Error, wording.SignError, "failed"),
		helpLine(t.Warning, wording.SignTruncated, "cut off at the token limit"),
		helpLine(t.Warning, wording.SignFiltered, "stopped by a content filter"),
		helpLine(t.Warning, wording.SignLoop, "the same tool call, again"),
		helpLine(t.Warning, wording.SignTripped, "a guardrail tripped"),
		helpLine(t.Warning, wording.SignScore, "a score that fails"),
		helpLine(t.Warning, wording.SignNoUsage, "no token counts"),
		helpLine(t.Text, wording.SignToolCall+" "+wording.SignToolResult, "a tool's call, its result"),
		helpLine(t.Warning, wording.SignOrigin+" "+wording.SignCarried, "a phrase entered, went on"),
		helpLine(t.Text, "3k→610", "tokens in and out"),
		helpLine(t.Text, "+8.2k", "what a tool put in the context"),
		helpLine(t.Text, "~", "an estimate"),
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
	return lines[:len(lines)-1] // the last is the empty line after a section
}
