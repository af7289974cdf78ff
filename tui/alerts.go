package tui

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	alertsKept = 200
	// A banner outlasts keys for this long, so that one who is typing still sees it.
	bannerTime = 5 * time.Second
)

type alert struct {
	text string
	at   time.Time
}

// alerts is the latest alerts, and whether the newest has the footer.
type alerts struct {
	list    []alert
	count   int
	showing bool
}

func (a *alerts) raise(text string, at time.Time) {
	a.list = view.Remember(a.list, alert{text, at}, alertsKept)
	a.count++
	a.showing = true
}

func (a *alerts) newest() alert { return a.list[len(a.list)-1] }

// dismiss takes the banner down if it is time, and reports whether the key was meant for that.
func (a *alerts) dismiss(msg tea.KeyPressMsg, now time.Time) bool {
	if !a.showing {
		return false
	}
	meant := key.Matches(msg, keys.Back)
	a.showing = !meant && now.Sub(a.newest().at) < bannerTime
	return meant
}

const problemsTitle = "Skipped records and alerts"

// newProblems returns the page of alerts, and of records that could not be read.
func newProblems(env *view.Env, raised *alerts) *view.Page {
	return view.NewPage(env, problemsTitle, func(width int) (lines []string) {
		t := env.Theme
		add := func(text string) {
			for i, line := range report.Wrap(report.Line(text), width-6) {
				lines = append(lines, report.Spaces(3+2*min(i, 1))+line)
			}
		}
		if raised.count > 0 {
			lines = append(lines, "", " "+t.Error.Render(report.Plural(raised.count, "alert")+", newest first"))
			for _, a := range slices.Backward(raised.list) {
				add(report.Stamp(a.at.UnixNano()) + "  " + a.text)
			}
		}
		if env.Skipped > 0 {
			lines = append(lines, "", " "+t.Warning.Render(report.Plural(env.Skipped, "record")+" skipped; the rest was read"))
		} else {
			lines = append(lines, "", " "+t.Good.Render(report.SignHealthy)+" No record was skipped.")
		}
		for _, problem := range env.Problems {
			add(problem)
		}
		if len(env.Sources) > 0 {
			lines = append(lines, "", " "+t.Strong.Render("Inputs"))
		}
		for _, line := range env.Sources {
			add(line)
		}
		return lines
	})
}
