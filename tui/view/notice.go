package view

import (
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
)

// Notice fills a view that has nothing else to show, with lines in its middle.
func Notice(env *Env, lines ...string) []string {
	screen := Fill(nil, (env.Height-len(lines))/2)
	for _, line := range lines {
		indent := (env.Width - termtext.Width(line)) / 2
		screen = append(screen, termtext.Spaces(indent)+line)
	}
	return screen
}

// NoData fills a view while there are no traces, with what is being waited for.
func NoData(env *Env) []string {
	t := env.Theme
	if !env.Loaded {
		return Notice(env, t.Muted.Render("Reading…"))
	}
	lines := []string{t.Strong.Render("No traces yet"), ""}
	lines = append(lines, whyNoData(env)...)
	if env.Following {
		lines = append(lines, "", t.Muted.Render("They will show here as they come."))
	}
	return Notice(env, lines...)
}

// whyNoData returns what the inputs say, in lines of equal width, so that they share
// a left edge when centred. An indented line is one to paste, and stands out.
func whyNoData(env *Env) []string {
	const margins = 4
	reasons := env.Sources
	if len(reasons) == 0 && env.Nothing != nil {
		reasons = []string{env.Nothing.Error()}
	}
	lines := termtext.Wrap(termtext.Lines(strings.Join(reasons, "\n")), env.Width-margins)
	widest := 0
	for _, line := range lines {
		widest = max(widest, termtext.Width(line))
	}
	for i, line := range lines {
		style := env.Theme.Muted
		if strings.HasPrefix(line, " ") {
			style = env.Theme.Accent
		}
		lines[i] = termtext.Pad(style.Render(line), widest)
	}
	return lines
}
