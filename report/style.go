package report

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
	Colour bool
	Width  int // cells in a line, or 0 for no limit
}

// The terminal's own palette reads well on its own background, light or dark.
var toneCodes = [...]string{Muted: "2", Strong: "1", Accent: "36", Good: "32", Warning: "33", Error: "31"}

// Paint colours text that is already safe.
func (s Style) Paint(tone Tone, text string) string {
	if !s.Colour || tone == Plain || text == "" {
		return text
	}
	return "\x1b[" + toneCodes[tone] + "m" + text + "\x1b[m"
}

// Badges paints badges in a row.
func (s Style) Badges(badges []Badge) string {
	var row string
	for _, badge := range badges {
		row = joinPresent(" ", row, s.Paint(badge.Tone, badge.Text))
	}
	return row
}
