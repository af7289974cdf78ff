package tree

import (
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// label is the prefix, the name and, where there is room, a search's excerpt, or else the
// subtitle and a tool's argument.
func (p *painter) label(node int32, width int) string {
	const minSubtitleWidth = 4
	span := p.span(node)
	label := p.prefix(node)
	name := nameOf(span, width-termtext.Width(label))
	argument := p.arguments[span.Handle()]
	if span.IsPlaceholder() && p.env.Watch().IsLive(p.trace) {
		name = "(running)"
	}
	label += p.nameStyle(node).Render(name)
	room := width - termtext.Width(label) - len(gap)
	if room < minSubtitleWidth {
		return label
	}
	if excerpt, ok := p.excerpts.Of(p.env, span); ok {
		return label + gap + view.Excerpt(p.theme, excerpt, room)
	}
	// A coding agent's title for a tool is often just its argument.
	if subtitle := wording.Subtitle(span, width); !strings.HasPrefix(argument, strings.TrimSuffix(subtitle, "…")) {
		label += p.theme.Muted.Render(gap + subtitle)
	}
	if argument != "" {
		label += gap + argument
	}
	return label
}

func (p *painter) nameStyle(node int32) theme.Style {
	span := p.span(node)
	switch {
	case p.isMatch(node):
		return p.theme.Match
	case p.isOnPath(node):
		return p.theme.Accent.Bold()
	case p.filter != nil, span.IsPlaceholder():
		return p.theme.Muted
	case analysis.IsStep(span):
		return p.theme.Strong
	case !p.steps.Has(span.Position()):
		return p.theme.Muted
	}
	return p.theme.Text
}

// prefix is what stands before a name: the guides, the fold mark and a step's sign.
func (p *painter) prefix(node int32) string {
	span := p.span(node)
	var foldMark string
	switch {
	case p.isFolded(node):
		foldMark = p.theme.Accent.Render("▸ ")
	case p.hasChildren(node):
		foldMark = p.theme.Muted.Render("▾ ")
	}
	sign := p.theme.Kind(analysis.StepKind(span)).Render(signOf(span))
	return p.theme.Faint.Render(p.guides(node)) + foldMark + sign
}

// nameOf leaves out the word that OpenTelemetry puts before a tool's name, as the sign says as much.
func nameOf(span model.Span, width int) string {
	if tool, isPrefixed := strings.CutPrefix(span.Name(), "execute_tool "); isPrefixed && span.IsTool() {
		return termtext.Clip(tool, width)
	}
	return wording.Name(span, width)
}

// signOf is a step's sign and a space, or "" for another span.
func signOf(span model.Span) string {
	sign := wording.StepSign(analysis.StepKind(span))
	return sign + wording.If(sign != "", " ")
}

// guides draws the lines from a row to its nearest ancestors. They may take half of the
// names' column. In a deeper row, the depth as a number stands in for the furthest.
func (p *painter) guides(node int32) string {
	indent := p.widths.indent
	depth := p.depth(node) - p.rootDepth
	levels := depth
	start := termtext.Spaces(indent - narrowIndent)
	if maxLevels := p.widths.name / 2 / indent; depth > maxLevels && indent == narrowIndent {
		number := strconv.Itoa(depth) + "┊"
		levels = max(maxLevels-(len(number)-1)/indent, 1)
		start = termtext.PadLeft(number, max(indent*(maxLevels-levels), termtext.Width(number)))
	}
	levels = min(levels, p.widths.name)
	if levels <= 0 {
		return ""
	}
	// They are built from the row's own branch leftwards.
	guides := "├ "
	if p.isLastChild(node) {
		guides = "└ "
	}
	for range levels - 1 {
		node = p.parent(node)
		line := "│"
		if p.isLastChild(node) {
			line = " "
		}
		guides = line + termtext.Spaces(indent-1) + guides
	}
	return start + guides
}
