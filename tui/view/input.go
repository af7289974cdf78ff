package view

import (
	"charm.land/bubbles/v2/textinput"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// NewInput returns an empty line of text to edit. Draw it with InputLine.
func NewInput() textinput.Model {
	input := textinput.New()
	input.Prompt = ""
	input.SetStyles(textinput.Styles{})
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; this would run a clipboard tool
	input.Focus()
	return input
}

// InputLine draws an input so that its cursor is within width cells. Scrolled is
// how many cells of its start are left out for that.
func InputLine(t *theme.Theme, input textinput.Model, width int) (line string, scrolled int) {
	text, at, first := []rune(input.Value()+" "), input.Position(), 0
	for report.Width(string(text[first:at])) > max(width, 0) {
		first++
	}
	piece := func(from, to int) string { return report.Line(string(text[from:to])) }
	return piece(first, at) + t.Cursor.Render(piece(at, at+1)) + piece(at+1, len(text)), report.Width(string(text[:first]))
}
