package tui

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	headerMargins = 2
	signGap       = "  "
)

// header has the tabs on the left, and the inputs' names and state on the right. As room runs
// out it drops the program's name, the inputs' names, the state of inputs that have loaded,
// and then the names of the tabs that are not open.
func (a *app) header() string {
	const minNamesWidth = 8
	left := a.brand() + strings.Join(a.tabLabels(), "")
	room := a.env.Width - termtext.Width(left) - headerMargins
	if room < minNamesWidth {
		return strings.TrimRight(left, " ")
	}
	right := a.pressingSigns()
	if withState := termtext.JoinPresent(signGap, right, a.inputsSign()); a.env.Loaded && termtext.Width(withState) <= room {
		right = withState
	}
	if spare := room - termtext.Width(right) - len(signGap); spare >= minNamesWidth {
		right = termtext.JoinPresent(signGap, a.env.Theme.Muted.Render(a.inputNames(spare)), right)
	}
	return left + " " + termtext.PadLeft(right, room)
}

// pressingSigns are those that the tabs make room for.
func (a *app) pressingSigns() string {
	progress := wording.If(!a.env.Loaded, a.inputsSign())
	return termtext.JoinPresent(signGap, a.filterSign(), a.problemsSign(), a.alertsSign(), progress)
}

// roomBesideTabs is the width that is left if every tab has its name.
func (a *app) roomBesideTabs() int {
	room := a.env.Width - 1 - headerMargins
	for _, tab := range a.tabs {
		if tab.name != "" {
			room -= len("[1 ]") + len(tab.name)
		}
	}
	return room
}

// brand is the program's name, if the tabs leave room for it and for the inputs' state.
func (a *app) brand() string {
	const minRoom = 52
	if a.roomBesideTabs() < minRoom {
		return " "
	}
	return a.env.Theme.Accent.Bold().Render(" tracewalk  ")
}

// tabLabels has a label for each of the app's tabs.
func (a *app) tabLabels() []string {
	t := a.env.Theme
	showsNames := a.roomBesideTabs() >= termtext.Width(a.pressingSigns())
	labels := make([]string, len(a.tabs))
	for i, tab := range a.tabs {
		number := strconv.Itoa(i + 1)
		switch {
		case tab.name == "":
		case Tab(i+1) == a.openTab:
			labels[i] = t.Tab.Render("[" + number + " " + tab.name + "]")
		case showsNames:
			labels[i] = " " + t.Muted.Render(number) + " " + tab.name + " "
		default:
			labels[i] = " " + t.Muted.Render(number) + " "
		}
	}
	return labels
}

// tabAt returns the tab whose label is at column x of the header.
func (a *app) tabAt(x int) (Tab, bool) {
	i, ok := view.LabelAt(a.tabLabels(), x-termtext.Width(a.brand()))
	return Tab(i + 1), ok
}

// inputNames lists the inputs in width cells, or else names the first and counts the rest.
func (a *app) inputNames(width int) string {
	inputs := a.options.Inputs
	if len(inputs) == 0 {
		return ""
	}
	names := make([]string, min(len(inputs), width)) // more than these could not fit
	for i := range names {
		names[i] = termtext.Line(filepath.Base(inputs[i]))
	}
	all := strings.Join(names, ", ")
	if len(names) == 1 || termtext.Width(all) <= width {
		return termtext.Truncate(all, width)
	}
	more := " +" + wording.Count(len(inputs)-1)
	return termtext.Truncate(names[0], width-len(more)) + more
}

// filterSign shows the filter in force. Like the other signs, it is "" with nothing to say.
func (a *app) filterSign() string {
	if a.env.Filter == nil || a.filterBar != nil {
		return ""
	}
	return a.env.Theme.Accent.Render("/ " + termtext.Clip(a.env.Filter.String(), a.env.Width/4))
}

// problemsSign counts what the problems page has to say about the inputs.
func (a *app) problemsSign() string {
	warning := a.env.Theme.Warning
	switch {
	case len(a.env.Doubts) > 0:
		return warning.Render("! " + wording.Plural(len(a.env.Doubts), "doubt"))
	case len(a.env.Problems) > 0:
		return warning.Render("! " + wording.Plural(len(a.env.Problems), "warning"))
	}
	return ""
}

func (a *app) alertsSign() string {
	if a.alerts.total == 0 {
		return ""
	}
	return a.env.Theme.Error.Render("! " + wording.Plural(a.alerts.total, "alert"))
}

// inputsSign says what the inputs are doing.
func (a *app) inputsSign() string {
	t := a.env.Theme
	status := &a.env.Status
	switch {
	case !status.Loaded && a.options.Updates == nil:
		return "" // the start screen has no inputs
	case !status.Loaded && status.Total > 0:
		return progressBar(t, min(float64(status.Read)/float64(status.Total), 1))
	case !status.Loaded:
		return t.Accent.Render("◌ loading")
	case len(status.Listening) > 0:
		return t.Good.Render("● listening")
	case status.Following && status.Snapshot.Len() == 0:
		return t.Warning.Render("○ waiting")
	case status.Following:
		return t.Good.Render("● following")
	}
	return ""
}

func progressBar(t *theme.Theme, share float64) string {
	const (
		barWidth     = 10
		percentWidth = len("<0.1%")
	)
	done := int(share * barWidth)
	bar := t.Accent.Render(strings.Repeat("━", done)) + t.Faint.Render(strings.Repeat("─", barWidth-done))
	return bar + " " + termtext.PadLeft(wording.Percent(share), percentWidth)
}
