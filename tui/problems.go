package tui

import (
	"slices"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// newProblemsPage returns the page of alerts, of doubts, of what could not be read, and
// of what the inputs wait for.
func newProblemsPage(env *view.Env, raised *alerts) *view.Page {
	return view.NewPage(env, "Doubts and alerts", func(width int) []string {
		return slices.Concat(alertsSection(env, raised, width), doubtsSection(env, width), warningsSection(env, width), inputsSection(env, width))
	})
}

func alertsSection(env *view.Env, raised *alerts, width int) []string {
	if raised.total == 0 {
		return nil
	}
	var items []string
	for _, alert := range slices.Backward(raised.latest) {
		items = append(items, wording.Stamp(alert.at.UnixNano())+"  "+alert.text)
	}
	title := env.Theme.Error.Render(wording.Plural(raised.total, "alert") + ", newest first")
	return problemsSection(title, items, width)
}

func doubtsSection(env *view.Env, width int) []string {
	if len(env.Doubts) == 0 {
		return problemsSection(env.Theme.Good.Render(wording.SignHealthy)+" No figure is in doubt.", nil, width)
	}
	var items []string
	for _, doubt := range env.Doubts {
		items = append(items, wording.Doubt(doubt))
	}
	return problemsSection(env.Theme.Warning.Render(wording.Plural(len(items), "doubt")+" about the figures"), items, width)
}

func warningsSection(env *view.Env, width int) []string {
	if len(env.Problems) == 0 {
		return nil
	}
	return problemsSection(env.Theme.Strong.Render("What could not be read"), env.Problems, width)
}

func inputsSection(env *view.Env, width int) []string {
	if len(env.Sources) == 0 {
		return nil
	}
	return problemsSection(env.Theme.Strong.Render("Inputs"), env.Sources, width)
}

// problemsSection is a styled title over items, each sanitised and wrapped.
func problemsSection(title string, items []string, width int) []string {
	const (
		firstIndent   = "   "
		furtherIndent = "     "
	)
	lines := []string{"", " " + title}
	for _, item := range items {
		indent := firstIndent
		for _, line := range termtext.Wrap(termtext.Line(item), width-len(furtherIndent)-1) {
			lines = append(lines, indent+line)
			indent = furtherIndent
		}
	}
	return lines
}
