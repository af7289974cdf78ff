// Package theme names the explorer's colours by meaning, for light and dark
// terminals and for those with no colour.
package theme

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Style paints one line of text. The zero Style leaves it as it is. A Style is an
// escape sequence made in advance, because a frame paints a thousand pieces of text.
type Style string

const (
	bold      Style = "\x1b[1m"
	underline Style = "\x1b[4m"
	reverse   Style = "\x1b[7m"
)

// Render returns text in the style. The text must already be sanitised.
func (s Style) Render(text string) string {
	if s == "" || text == "" {
		return text
	}
	return string(s) + text + ansi.ResetStyle
}

// Bold returns the style in bold.
func (s Style) Bold() Style { return s + bold }

// Over returns a line that is already styled, with s behind all of it.
func (s Style) Over(line string) string {
	return s.Render(strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+string(s)))
}

// Theme is the set of styles for one kind of terminal.
type Theme struct {
	Text    Style // the terminal's own colour
	Strong  Style // names and headings
	Muted   Style // labels, units and hints
	Faint   Style // dividers, guides and empty bars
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

	kinds  map[record.Kind]hue
	series []Style
	agents []Style
}

// hue is one colour, at full strength and dimmed.
type hue struct{ full, dim Style }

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
		blue   = hue{fg("#2459c9", "#7aa2f7"), fg("#a3bbec", "#435a8f")}
		violet = hue{fg("#7440c9", "#bb9af7"), fg("#c7b2ec", "#65548f")}
		cyan   = hue{fg("#00749c", "#6fc7f0"), fg("#97c9dc", "#3c6c87")}
		green  = hue{fg("#33761c", "#9ece6a"), fg("#aacf9b", "#56703f")}
		pink   = hue{fg("#b0327f", "#ee9bd0"), fg("#e4aed0", "#805672")}
		grey   = hue{fg("#5f6678", "#8f98b0"), fg("#b4b9c6", "#4d546a")}

		teal    = fg("#00766a", "#73daca")
		amber   = fg("#9a5b00", "#e8b464")
		red     = fg("#c4243f", "#f7768e")
		inverse = fg("#ffffff", "#16161e")
	)
	return &Theme{
		Strong:   bold,
		Muted:    grey.full,
		Faint:    grey.dim,
		Accent:   blue.full,
		Good:     green.full,
		Warning:  amber,
		Error:    red,
		Cost:     teal,
		Input:    blue.full,
		Output:   violet.full,
		Match:    amber.Bold() + underline,
		Selected: bg("#dde5f7", "#2a3150"),
		Bar:      bg("#eef0f6", "#22253a"),
		Cursor:   reverse,
		Tab:      inverse.Bold() + bg("#2459c9", "#7aa2f7"),
		Banner:   inverse.Bold() + bg("#c4243f", "#f7768e"),
		kinds: map[record.Kind]hue{
			record.KindNone:      grey,
			record.KindEvent:     grey,
			record.KindChat:      violet,
			record.KindEmbedding: violet,
			record.KindTool:      cyan,
			record.KindAgent:     blue,
			record.KindWorkflow:  blue,
			record.KindTurn:      blue,
			record.KindRetrieval: green,
			record.KindGuardrail: pink,
			record.KindHandoff:   pink,
		},
		series: []Style{blue.full, violet.full, teal, amber, pink.full, green.full, cyan.full},
		agents: []Style{violet.full, pink.full, green.full},
	}
}

// Plain returns the theme for NO_COLOR, which has only bold, underline and reverse.
func Plain() *Theme {
	return &Theme{
		Strong:   bold,
		Accent:   bold,
		Warning:  bold,
		Error:    bold,
		Match:    underline,
		Selected: reverse,
		Cursor:   reverse,
		Tab:      reverse.Bold(),
		Banner:   reverse.Bold(),
		series:   []Style{""},
		agents:   []Style{""},
	}
}

// Kind is the colour of a kind of span.
func (t *Theme) Kind(kind record.Kind) Style { return t.kinds[kind].full }

// DimKind is the colour of a kind of span that is in the background.
func (t *Theme) DimKind(kind record.Kind) Style { return t.kinds[kind].dim }

// Series is the colour of the ith of several things that are compared, such as agents.
func (t *Theme) Series(i int) Style { return t.series[i%len(t.series)] }

// Agent is the colour of the ith agent to speak. It is never that of a user, a tool, a cost or a problem.
func (t *Theme) Agent(i int) Style { return t.agents[i%len(t.agents)] }

// Tone is the style for a tone of the report package.
func (t *Theme) Tone(tone termtext.Tone) Style {
	return [...]Style{
		termtext.Plain: t.Text, termtext.Muted: t.Muted, termtext.Strong: t.Strong, termtext.Accent: t.Accent,
		termtext.Good: t.Good, termtext.Warning: t.Warning, termtext.Error: t.Error,
	}[tone]
}

// Badges paints badges in a row.
func (t *Theme) Badges(badges []termtext.Badge) string { return t.Report(0).Badges(badges) }

// Report is the style that draws a report of this width in the theme's colours.
func (t *Theme) Report(width int) termtext.Style {
	paint := func(tone termtext.Tone, text string) string { return t.Tone(tone).Render(text) }
	return termtext.Style{Colour: paint, Width: width}
}
