package view

import (
	"charm.land/bubbles/v2/textinput"

	"github.com/tracewalk/tracewalk/report/termtext"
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
	runes := []rune(input.Value() + " ") // the cursor stands on this space at the end
	cursor := input.Position()
	first := 0
	for termtext.Width(string(runes[first:cursor])) > max(width, 0) {
		first++
	}
	before := termtext.Line(string(runes[first:cursor]))
	under := termtext.Line(string(runes[cursor]))
	after := termtext.Line(string(runes[cursor+1:]))
	return before + t.Cursor.Render(under) + after, termtext.Width(string(runes[:first]))
}
