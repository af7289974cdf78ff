package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// The lines of the screen that are not the view's.
const (
	headerHeight = 1
	footerHeight = 1
)

// resizeView gives the views the lines that the frame leaves.
func (a *app) resizeView() {
	a.env.Height = max(a.height-headerHeight-footerHeight-len(a.noticeLines()), 1)
}

// screen draws the header, the open view and the footer, cut to the terminal's size.
func (a *app) screen() string {
	if a.env.Width <= 0 {
		return ""
	}
	lines := []string{a.onBar(a.header())}
	lines = append(lines, view.Fill(a.current().Render(), a.env.Height)...)
	lines = append(lines, a.noticeLines()...)
	if a.filterBar != nil && a.filterBar.syntaxErr != nil {
		lines[len(lines)-1] = a.filterBar.errorLine(a.env)
	}
	lines = append(lines, a.onBar(a.footer()))
	lines = view.Fill(lines, a.height)
	for i, line := range lines {
		lines[i] = termtext.Truncate(line, a.env.Width)
	}
	return strings.Join(lines, "\n")
}

// onBar puts a line on the background of the header and the footer.
func (a *app) onBar(line string) string {
	return a.env.Theme.Bar.Over(termtext.Pad(line, a.env.Width))
}

// noticeLines stand between the view and the footer, if the terminal has room.
func (a *app) noticeLines() []string {
	const minHeight = 10
	if a.height < minHeight {
		return nil
	}
	return append(a.sourceLines(), a.unrecordedLines()...)
}

// sourceLines is one line on what the inputs wait for, or none. It is left out while
// there are no traces, because the view then shows all that the inputs say.
func (a *app) sourceLines() []string {
	sources := a.env.Sources
	if len(sources) == 0 || a.env.Snapshot.Len() == 0 {
		return nil
	}
	t := a.env.Theme
	first := " " + t.Warning.Render(wording.SignStopped) + " " + t.Muted.Render(termtext.Clip(sources[0], a.env.Width))
	var more string
	if len(sources) > 1 {
		more = t.Muted.Render("! shows " + wording.Count(len(sources)-1) + " more ")
	}
	return []string{view.Spread(first, more, a.env.Width)}
}

// footer shows the most pressing thing that there is to say, or else the view's keys.
func (a *app) footer() string {
	t := a.env.Theme
	prompt, isPrompting := a.viewPrompt()
	switch {
	case a.filterBar != nil:
		return a.filterBar.inputLine(a.env)
	case isPrompting:
		return prompt
	case a.message != "":
		return " " + t.Accent.Render(termtext.Clip(a.message, a.env.Width))
	case a.stalled():
		return " " + t.Muted.Render("Working… esc cancels")
	case a.alerts.bannerShows:
		banner := " ! " + termtext.Clip(a.alerts.newest().text, a.env.Width)
		return t.Banner.Render(view.Spread(banner, "esc ", a.env.Width))
	}
	return a.hints(a.current().Hints())
}

// viewPrompt draws the line of text that the open view is asking for, if it is.
func (a *app) viewPrompt() (line string, isOpen bool) {
	if prompter, ok := a.current().(view.Prompter); ok {
		return prompter.Prompt()
	}
	return "", false
}

// hints draws as many of a view's keys as fit, and always the key for help.
func (a *app) hints(bindings []key.Binding) string {
	const margins = 2
	t := a.env.Theme
	draw := func(binding key.Binding) string {
		return t.Accent.Render(binding.Help().Key) + " " + t.Muted.Render(binding.Help().Desc)
	}
	help := draw(keys.Help)
	room := a.env.Width - margins - termtext.Width(help)
	line := " "
	for _, binding := range slices.Concat(bindings, []key.Binding{keys.Hint(keys.Quit, "quit")}) {
		hint := draw(binding) + t.Faint.Render(" · ")
		room -= termtext.Width(hint)
		if room < 0 {
			break
		}
		line += hint
	}
	return line + help
}
