package wording

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Label is how a span is named on screen and in plain text: its name, then its
// subtitle. Whatever is passed on uses the name alone.
func Label(span model.Span, width int) string {
	return termtext.Truncate(termtext.JoinPresent("  ", Name(span, width), Subtitle(span, width)), width)
}

// Name is a span's name in at most width cells. A qualified one, such as
// "server.events.Queue.close", keeps its end, since that tells it from its neighbours.
func Name(span model.Span, width int) string {
	const longestQualified = 400
	name := span.Name()
	if len(name) <= width || len(name) > longestQualified || width < 2 || strings.Contains(name, " ") || strings.Count(name, ".") < 2 {
		return termtext.Clip(name, width)
	}
	name = termtext.Line(name)
	if extra := termtext.Width(name) - width; extra > 0 {
		name = ansi.TruncateLeft(name, extra+1, "…")
	}
	return termtext.Truncate(name, width)
}

// Subtitle is a span's title, or else the tool, agent and model that neither its
// name nor its place in the tree gives away.
func Subtitle(span model.Span, width int) string {
	switch title, tool := span.Title(), span.Tool(); {
	case title == "" && span.Kind() == record.KindTool && !strings.Contains(span.Name(), tool):
		return termtext.Clip(tool, width)
	case title != "" || !span.IsCall():
		return termtext.Clip(title, width)
	}
	name, agent, used := span.Name(), span.Agent(), span.Model()
	if parent, ok := span.Parent(); agent != "" && (ok && parent.Agent() == agent || strings.Contains(name, agent)) {
		agent = ""
	}
	// "chat gpt-4o" has said enough when the answer came from gpt-4o-2024-08-06.
	if _, asked, ok := strings.Cut(name, " "); strings.Contains(name, used) || ok && strings.Contains(used, asked) {
		used = ""
	}
	return termtext.Truncate(termtext.JoinPresent(Dot, termtext.Clip(agent, width), termtext.Clip(used, width)), width)
}
