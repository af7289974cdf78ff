package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	brand         = " tracewalk  "
	progressWidth = 10
	// Below these widths the header drops the brand, then the names of closed tabs.
	brandFrom, tabNamesFrom = 72, 48
)

// screen draws the header, the open view and the footer.
func (a *app) screen() string {
	if a.env.Width <= 0 {
		return ""
	}
	lines := slices.Concat([]string{a.header()}, view.Fill(a.current().Render(), a.env.Height), a.sourceLines())
	footer := a.footer()
	if a.filter != nil {
		var above string
		if above, footer = a.filter.render(a.env); above != "" {
			lines[len(lines)-1] = above
		}
	}
	onBar := func(line string) string { return a.env.Theme.Bar.Over(report.Pad(line, a.env.Width)) }
	lines[0] = onBar(lines[0])
	lines = view.Fill(append(lines, onBar(footer)), a.height)
	for i, line := range lines {
		lines[i] = report.Truncate(line, a.env.Width)
	}
	return strings.Join(lines, "\n")
}

// headerParts is the brand, then a label for each tab.
func (a *app) headerParts() []string {
	t := a.env.Theme
	parts := []string{" "}
	if a.env.Width >= brandFrom {
		parts[0] = t.Accent.Bold().Render(brand)
	}
	for i, tab := range a.tabs {
		if tab.name == "" {
			continue
		}
		number := fmt.Sprint(i + 1)
		switch {
		case Tab(i+1) == a.open:
			parts = append(parts, t.Tab.Render("["+number+" "+tab.name+"]"))
		case a.env.Width >= tabNamesFrom:
			parts = append(parts, " "+t.Muted.Render(number)+" "+tab.name+" ")
		default:
			parts = append(parts, " "+t.Muted.Render(number)+" ")
		}
	}
	return parts
}

// tabAt is the tab whose label is at column x, or 0.
func (a *app) tabAt(x int) Tab {
	for i, part := range a.headerParts() {
		if x -= report.Width(part); x < 0 {
			return Tab(i)
		}
	}
	return 0
}

func (a *app) header() string {
	left := strings.Join(a.headerParts(), "")
	room := a.env.Width - report.Width(left) - 2
	right := strings.Join(a.states(), "  ")
	const shortestName = 8
	if spare := room - report.Width(right) - 2; spare >= shortestName {
		right = strings.TrimSuffix(a.env.Theme.Muted.Render(a.inputNames(spare))+"  "+right, "  ")
	}
	if room < shortestName {
		return strings.TrimRight(left, " ")
	}
	return left + " " + report.PadLeft(right, room)
}

func (a *app) inputNames(width int) string {
	if len(a.options.Inputs) == 0 {
		return ""
	}
	names := make([]string, min(len(a.options.Inputs), width))
	for i := range names {
		names[i] = report.Line(filepath.Base(a.options.Inputs[i]))
	}
	if all := strings.Join(names, ", "); len(names) == 1 || report.Width(all) <= width {
		return report.Truncate(all, width)
	}
	more := " +" + report.Count(len(a.options.Inputs)-1)
	return report.Truncate(names[0], width-len(more)) + more
}

// states says what the inputs are doing, and what needs a look.
func (a *app) states() (states []string) {
	t, status := a.env.Theme, &a.env.Status
	if a.env.Filter != nil && a.filter == nil {
		states = append(states, t.Accent.Render("/ "+report.Clip(a.env.Filter.String(), a.env.Width/4)))
	}
	if status.Skipped > 0 {
		states = append(states, t.Warning.Render("! "+report.Tokens(status.Skipped)+" skipped"))
	} else if len(status.Problems) > 0 {
		states = append(states, t.Warning.Render("! "+report.Plural(len(status.Problems), "warning")))
	}
	if a.alerts.count > 0 {
		states = append(states, t.Error.Render("! "+report.Plural(a.alerts.count, "alert")))
	}
	switch {
	case a.updates == nil && !status.Loaded:
	case !status.Loaded && status.Total > 0:
		share := min(float64(status.Read)/float64(status.Total), 1)
		done := int(share * progressWidth)
		bar := t.Accent.Render(strings.Repeat("━", done)) + t.Faint.Render(strings.Repeat("─", progressWidth-done))
		states = append(states, bar+" "+report.PadLeft(report.Percent(share), len("<0.1%")))
	case !status.Loaded:
		states = append(states, t.Accent.Render("◌ loading"))
	case len(status.Listening) > 0:
		states = append(states, t.Good.Render("● listening"))
	case status.Following && status.Snapshot.Len() == 0:
		states = append(states, t.Warning.Render("○ waiting"))
	case status.Following:
		states = append(states, t.Good.Render("● following"))
	}
	return states
}

// sourceLines is a line on what the inputs wait for, if they do. While there are no
// traces, each view says it all.
func (a *app) sourceLines() []string {
	const fewestLines = 10
	sources := a.env.Sources
	if len(sources) == 0 || a.env.Snapshot.Len() == 0 || a.height < fewestLines {
		return nil
	}
	t, more := a.env.Theme, ""
	if len(sources) > 1 {
		more = t.Muted.Render("! shows " + report.Count(len(sources)-1) + " more ")
	}
	text := " " + t.Warning.Render(report.SignStopped) + " " + t.Muted.Render(report.Clip(sources[0], a.env.Width))
	return []string{view.Spread(text, more, a.env.Width)}
}

func (a *app) footer() string {
	t := a.env.Theme
	switch {
	case a.message != "":
		return " " + t.Accent.Render(report.Clip(a.message, a.env.Width))
	case a.stalled():
		return " " + t.Muted.Render("Working… esc cancels")
	case a.alerts.showing:
		text := " ! " + report.Clip(a.alerts.newest().text, a.env.Width)
		return t.Banner.Render(view.Spread(text, "esc ", a.env.Width))
	}
	return a.hints(a.current().Hints())
}

// hints draws as many of a view's keys as fit, and always the key for help.
func (a *app) hints(bindings []key.Binding) string {
	t := a.env.Theme
	var line string
	draw := func(b key.Binding) string { return t.Accent.Render(b.Help().Key) + " " + t.Muted.Render(b.Help().Desc) }
	dot, help := t.Faint.Render(" · "), draw(keys.Help)
	room := a.env.Width - 2 - report.Width(help)
	for _, binding := range slices.Concat(bindings, []key.Binding{keys.Hint(keys.Quit, "quit")}) {
		hint := draw(binding) + dot
		if room -= report.Width(hint); room < 0 {
			break
		}
		line += hint
	}
	return " " + line + help
}
