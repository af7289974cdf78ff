package tui

import (
	"errors"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	filterPrompt   = " / "
	filterExamples = "a word · is:error · finish:length · agent:critic · cost>0.01 · duration>2s"
)

// filterBar is the footer while a filter is typed. The filter applies as it changes.
type filterBar struct {
	input     textinput.Model
	previous  *query.Filter      // in force when the bar opened; esc restores it
	syntaxErr *query.SyntaxError // nil while the text is a valid filter
	rejected  bool               // enter was pressed on the text that has syntaxErr
}

func (a *app) openFilterBar() {
	a.filterBar = &filterBar{input: view.NewInput(), previous: a.env.Filter}
}

func (a *app) setFilter(filter *query.Filter) {
	a.env.Filter = filter
	a.refresh()
}

func (a *app) handleFilterKey(msg tea.KeyPressMsg) {
	bar := a.filterBar
	switch {
	case key.Matches(msg, keys.Back):
		a.filterBar = nil
		a.setFilter(bar.previous)
	case key.Matches(msg, keys.Open) && bar.syntaxErr != nil:
		bar.rejected = true
	case key.Matches(msg, keys.Open):
		a.filterBar = nil
	case msg.Code == tea.KeyUp:
		bar.input.SetValue(bar.previous.String())
		bar.input.CursorEnd()
		bar.syntaxErr = nil
		a.setFilter(bar.previous)
	default:
		a.editFilter(msg)
	}
}

// editFilter applies a key or a paste to the text. While the text is not a valid
// filter, the last valid one stays in force.
func (a *app) editFilter(msg tea.Msg) {
	bar := a.filterBar
	before := bar.input.Value()
	bar.input, _ = bar.input.Update(msg)
	if bar.input.Value() == before {
		return
	}
	filter, err := query.ParseFilter(bar.input.Value(), a.env.Now)
	bar.syntaxErr, _ = errors.AsType[*query.SyntaxError](err)
	bar.rejected = false
	if bar.syntaxErr == nil {
		a.setFilter(filter)
	}
}

// typedText draws the text, and returns how many cells of its start are scrolled off.
func (b *filterBar) typedText(env *view.Env) (line string, scrolled int) {
	const cursorAndMargin = 2
	return view.InputLine(env.Theme, b.input, env.Width-len(filterPrompt)-cursorAndMargin)
}

// inputLine is the prompt and the text, or a hint while there is no text.
func (b *filterBar) inputLine(env *view.Env) string {
	t := env.Theme
	typed, _ := b.typedText(env)
	line := t.Accent.Bold().Render(filterPrompt) + typed
	switch {
	case b.input.Value() != "":
		return line
	case b.previous != nil:
		return line + t.Muted.Render("a new filter, or ↑ to edit "+termtext.Clip(b.previous.String(), env.Width))
	}
	return line + t.Muted.Render(filterExamples)
}

// errorLine goes above the input line, and points down at the syntax error.
func (b *filterBar) errorLine(env *view.Env) string {
	style := env.Theme.Muted // half-typed terms are often wrong, so it is quiet until enter
	if b.rejected {
		style = env.Theme.Error
	}
	_, scrolled := b.typedText(env)
	column := len(filterPrompt) + termtext.Width(b.syntaxErr.Input[:b.syntaxErr.From]) - scrolled
	message := termtext.Line(b.syntaxErr.Message())
	toTheRight := termtext.Spaces(column) + "↓ " + message
	toTheLeft := message + " ↓"
	if termtext.Width(toTheRight) > env.Width && termtext.Width(toTheLeft) < column {
		return style.Render(termtext.PadLeft(toTheLeft, column+1))
	}
	return style.Render(toTheRight)
}
