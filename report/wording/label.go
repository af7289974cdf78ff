package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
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
	name := span.Name()
	if len(name) <= width || width < 2 || !isQualified(name) {
		return termtext.Clip(name, width)
	}
	name = termtext.Line(name)
	if extra := termtext.Width(name) - width; extra > 0 {
		name = ansi.TruncateLeft(name, extra+1, "…")
	}
	return termtext.Truncate(name, width)
}

func isQualified(name string) bool {
	const longest = 400
	return len(name) <= longest && !strings.Contains(name, " ") && strings.Count(name, ".") >= 2
}

// Subtitle is a span's title, or else the tool, agent and model that neither its
// name nor its place in the tree gives away.
func Subtitle(span model.Span, width int) string {
	if title := span.Title(); title != "" {
		return termtext.Clip(title, width)
	}
	if span.Kind() == record.KindTool && !strings.Contains(span.Name(), span.Tool()) {
		return termtext.Clip(span.Tool(), width)
	}
	if !span.IsCall() {
		return ""
	}
	agent := termtext.Clip(unsaidAgent(span), width)
	modelName := termtext.Clip(unsaidModel(span), width)
	return termtext.Truncate(termtext.JoinPresent(Dot, agent, modelName), width)
}

// unsaidAgent is a call's agent, unless the call's name or its parent gives it.
func unsaidAgent(call model.Span) string {
	agent := call.Agent()
	if strings.Contains(call.Name(), agent) {
		return ""
	}
	parent, ok := call.Parent()
	return If(!ok || parent.Agent() != agent, agent)
}

// unsaidModel is a call's model, unless the call's name gives it. "chat gpt-4o" has said
// enough when the answer came from gpt-4o-2024-08-06.
func unsaidModel(call model.Span) string {
	name := call.Name()
	used := call.Model()
	_, asked, namesModel := strings.Cut(name, " ")
	isSaid := strings.Contains(name, used) || namesModel && strings.Contains(used, asked)
	return If(!isSaid, used)
}

// Path names the spans from the root down to span: "handle_request › chat model-a".
// A path of more than so many steps loses its middle.
func Path(span model.Span, steps int) string {
	var names []string
	for step := range analysis.PathToRoot(span) {
		// The last two places go to a count of the steps that are left out, and to the root.
		if span.Depth() >= steps && len(names) == steps-2 {
			names = append(names, "("+Count(step.Depth())+" more)", termtext.Clip(analysis.RootOf(step).Name(), NameWidth))
			break
		}
		names = append(names, termtext.Clip(step.Name(), NameWidth))
	}
	slices.Reverse(names)
	return strings.Join(names, " › ")
}

// CallName is what a feed calls a span: a call goes by its model.
func CallName(span model.Span) string {
	if span.IsCall() && span.Model() != "" {
		return termtext.Clip(span.Model(), NameWidth)
	}
	return stepName(span)
}

// ShortID is enough of an id to find it again with --trace.
func ShortID(id string) string {
	const hexDigits, longest = 12, 24
	if len(id) > longest && strings.Trim(id, "0123456789abcdefx-") == "" {
		return id[:hexDigits]
	}
	return termtext.Clip(id, longest)
}

// stepName is a span's name in a sentence, where a tool goes by its own.
func stepName(span model.Span) string {
	name := span.Name()
	if span.Kind() == record.KindTool || span.Kind() == record.KindNone {
		name = cmp.Or(span.Tool(), strings.TrimPrefix(name, "execute_tool "))
	}
	return termtext.Clip(name, NameWidth)
}
