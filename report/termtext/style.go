package termtext

// Tone is what a piece of text means, for a theme to colour. The text itself
// always says the same, so colour is never the only signal.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Muted
	Strong
	Accent
	Good
	Warning
	Error
)

// Style is how plain text is drawn. The zero Style suits a pipe.
type Style struct {
	Colour func(tone Tone, text string) string // nil for none
	Width  int                                 // cells in a line, or 0 for no limit
}

// TerminalColour paints in the terminal's own palette, which reads well on its own
// background, light or dark.
func TerminalColour(tone Tone, text string) string {
	return "\x1b[" + toneCodes[tone] + "m" + text + "\x1b[m"
}

var toneCodes = [...]string{Muted: "2", Strong: "1", Accent: "36", Good: "32", Warning: "33", Error: "31"}

// Paint colours text that is already safe.
func (s Style) Paint(tone Tone, text string) string {
	if s.Colour == nil || tone == Plain || text == "" {
		return text
	}
	return s.Colour(tone, text)
}

// Badges paints badges in a row.
func (s Style) Badges(badges []Badge) string {
	var row string
	for _, badge := range badges {
		row = JoinPresent(" ", row, s.Paint(badge.Tone, badge.Text))
	}
	return row
}

// Badge is a short piece of safe text with a tone.
type Badge struct {
	Text string
	Tone Tone
}
