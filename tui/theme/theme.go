// Package theme names the explorer's colours by meaning, for light and dark
// terminals and for those with no colour.
package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
)

// Style paints one line of text. The zero Style leaves it as it is. It is an
// escape sequence made in advance, as a frame paints a thousand pieces of text.
type Style string

// Render returns text in the style. The text must already be sanitised.
func (s Style) Render(text string) string {
	if s == "" || text == "" {
		return text
	}
	return string(s) + text + ansi.ResetStyle
}

// Bold returns the style in bold.
func (s Style) Bold() Style { return s + "\x1b[1m" }

// Over returns a line that is already styled, with s behind all of it.
func (s Style) Over(line string) string {
	return s.Render(strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+string(s)))
}

// Theme is the set of styles for one kind of terminal.
type Theme struct {
	Text    Style // the terminal's own colour
	Strong  Style // names and headings
	Muted   Style // labels, units and hints
	Faint   Style // rules, guides and empty bars
	Accent  Style // the cursor, keys and whatever is chosen
	Good    Style
	Warning Style
	Error   Style
	Cost    Style
	Input   Style // input tokens, in bars and charts
	Output  Style // output tokens, in bars and charts
	Match   Style // what the filter selects

	Selected Style // behind the cursor's row: use Over
	Bar      Style // behind the header and the footer: use Over
	Cursor   Style // in text that is being typed
	Tab      Style // the open view's name
	Banner   Style // an alert

	kinds, dimKinds map[record.Kind]Style
	series          []Style
}

// New returns the theme for a dark or a light background.
func New(dark bool) *Theme {
	pick := lipgloss.LightDark(dark)
	fg := func(light, dark string) Style {
		return Style(ansi.Style{}.ForegroundColor(pick(lipgloss.Color(light), lipgloss.Color(dark))).String())
	}
	bg := func(light, dark string) Style {
		return Style(ansi.Style{}.BackgroundColor(pick(lipgloss.Color(light), lipgloss.Color(dark))).String())
	}
	var (
		blue, dimBlue     = fg("#2459c9", "#7aa2f7"), fg("#a3bbec", "#435a8f")
		violet, dimViolet = fg("#7440c9", "#bb9af7"), fg("#c7b2ec", "#65548f")
		cyan, dimCyan     = fg("#00749c", "#6fc7f0"), fg("#97c9dc", "#3c6c87")
		green, dimGreen   = fg("#33761c", "#9ece6a"), fg("#aacf9b", "#56703f")
		pink, dimPink     = fg("#b0327f", "#ee9bd0"), fg("#e4aed0", "#805672")
		grey, dimGrey     = fg("#5f6678", "#8f98b0"), fg("#b4b9c6", "#4d546a")
		teal, amber       = fg("#00766a", "#73daca"), fg("#9a5b00", "#e8b464")
		inverse           = fg("#ffffff", "#16161e")
	)
	return &Theme{
		Strong: Style("").Bold(), Muted: grey, Faint: dimGrey, Accent: blue,
		Good: green, Warning: amber, Error: fg("#c4243f", "#f7768e"),
		Cost: teal, Input: blue, Output: violet, Match: amber.Bold() + underline,
		Selected: bg("#dde5f7", "#2a3150"),
		Bar:      bg("#eef0f6", "#22253a"),
		Cursor:   reverse,
		Tab:      inverse.Bold() + bg("#2459c9", "#7aa2f7"),
		Banner:   inverse.Bold() + bg("#c4243f", "#f7768e"),
		kinds:    byKind(grey, violet, cyan, blue, green, pink),
		dimKinds: byKind(dimGrey, dimViolet, dimCyan, dimBlue, dimGreen, dimPink),
		series:   []Style{blue, violet, teal, amber, pink, green, cyan},
	}
}

const (
	underline Style = "\x1b[4m"
	reverse   Style = "\x1b[7m"
)

// Plain returns the theme for NO_COLOR, which has only bold, underline and reverse.
func Plain() *Theme {
	bold := Style("").Bold()
	return &Theme{
		Strong: bold, Accent: bold, Error: bold, Warning: bold, Match: underline,
		Selected: reverse, Cursor: reverse, Tab: reverse.Bold(), Banner: reverse.Bold(), series: []Style{""},
	}
}

func byKind(other, call, tool, agent, retrieval, check Style) map[record.Kind]Style {
	return map[record.Kind]Style{
		record.KindNone: other, record.KindEvent: other,
		record.KindChat: call, record.KindEmbedding: call,
		record.KindTool:  tool,
		record.KindAgent: agent, record.KindWorkflow: agent, record.KindTurn: agent,
		record.KindRetrieval: retrieval,
		record.KindGuardrail: check, record.KindHandoff: check,
	}
}

// Kind is the colour of a kind of span.
func (t *Theme) Kind(kind record.Kind) Style { return t.kinds[kind] }

// DimKind is the colour of a kind of span that is in the background.
func (t *Theme) DimKind(kind record.Kind) Style { return t.dimKinds[kind] }

// Series is the colour of the ith of several things that are compared, such as agents.
func (t *Theme) Series(i int) Style { return t.series[i%len(t.series)] }

// Tone is the style for a tone of the report package.
func (t *Theme) Tone(tone report.Tone) Style {
	return [...]Style{
		report.Plain: t.Text, report.Muted: t.Muted, report.Strong: t.Strong, report.Accent: t.Accent,
		report.Good: t.Good, report.Warning: t.Warning, report.Error: t.Error,
	}[tone]
}

// Badges paints badges in a row.
func (t *Theme) Badges(badges []report.Badge) string { return t.Report(0).Badges(badges) }

// Report is the style that draws a report of this width in the theme's colours.
func (t *Theme) Report(width int) report.Style {
	return report.Style{Colour: func(tone report.Tone, text string) string { return t.Tone(tone).Render(text) }, Width: width}
}
