package tui

import (
	"errors"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	filterPrompt   = " / "
	filterExamples = "a word · is:error · finish:length · agent:critic · cost>0.01 · duration>2s"
)

// filterBar is the footer while a filter is typed. The filter applies as it changes.
type filterBar struct {
	input   textinput.Model
	before  *query.Filter
	mistake *query.SyntaxError
	insists bool // enter was pressed on the mistake
}

func (a *app) openFilterBar() {
	a.filter = &filterBar{input: view.NewInput(), before: a.env.Filter}
}

func (a *app) setFilter(filter *query.Filter) {
	a.env.Filter = filter
	a.refresh()
}

func (a *app) filterKey(msg tea.KeyPressMsg) {
	switch bar := a.filter; {
	case key.Matches(msg, keys.Back):
		a.filter = nil
		a.setFilter(bar.before)
	case key.Matches(msg, keys.Open) && bar.mistake != nil:
		bar.insists = true
	case key.Matches(msg, keys.Open):
		a.filter = nil
	case msg.Code == tea.KeyUp:
		bar.input.SetValue(bar.before.String())
		bar.input.CursorEnd()
		bar.mistake = nil
		a.setFilter(bar.before)
	default:
		a.editFilter(msg)
	}
}

// editFilter takes a key or a paste.
func (a *app) editFilter(msg tea.Msg) {
	bar := a.filter
	before := bar.input.Value()
	if bar.input, _ = bar.input.Update(msg); bar.input.Value() == before {
		return
	}
	filter, err := query.ParseFilter(bar.input.Value(), a.env.Now)
	if bar.mistake, bar.insists = nil, false; !errors.As(err, &bar.mistake) {
		a.setFilter(filter)
	}
}

// render returns the line above the footer, or "" to leave it, and the footer.
func (b *filterBar) render(env *view.Env) (above, footer string) {
	t := env.Theme
	typed, scrolled := view.InputLine(t, b.input, env.Width-len(filterPrompt)-2)
	footer = t.Accent.Bold().Render(filterPrompt) + typed
	if b.input.Value() == "" && b.before != nil {
		footer += t.Muted.Render("a new filter, or ↑ to edit " + report.Clip(b.before.String(), env.Width))
	} else if b.input.Value() == "" {
		footer += t.Muted.Render(filterExamples)
	}
	if b.mistake == nil {
		return "", footer
	}
	style := t.Muted // half-typed terms are often wrong
	if b.insists {
		style = t.Error
	}
	column := report.Width(b.mistake.Input[:b.mistake.From]) - scrolled + len(filterPrompt)
	pointer := report.Spaces(column) + "↓ "
	message := report.Line(b.mistake.Message())
	if report.Width(pointer+message) > env.Width && report.Width(message)+2 < column {
		return style.Render(report.PadLeft(message+" ↓", column+1)), footer
	}
	return style.Render(pointer + message), footer
}
