// Package termtext prepares text for a terminal. Text is safe once it has been through
// [Line], [Lines] or [Clip], which leave nothing in it that a terminal would obey.
// The rest of text.go measures and fits safe text by cells, and style.go colours it.
package termtext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Line makes text from a trace safe to show on one line. Control characters,
// direction overrides and invalid UTF-8 become visible signs.
func Line(text string) string {
	if isPlain(text) {
		return text
	}
	return strings.Map(visible, text)
}

// Flatten is Line, with each run of white space made one space, and none at the ends.
func Flatten(text string) string { return Line(strings.Join(strings.Fields(text), " ")) }

// Lines is Line for text that keeps its line breaks. A tab becomes four spaces.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// visible returns the sign that stands for a character, or the character if it is safe.
func visible(r rune) rune {
	const controlPictures = '␀'
	switch {
	case r == '\t':
		return ' '
	case r == '\n', r == '\u2028', r == '\u2029':
		return '↵'
	case r < ' ':
		return controlPictures + r
	case steersTerminal(r):
		return utf8.RuneError
	}
	return r
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// isPlain reports whether text is printable ASCII, one cell to the byte.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Width is the number of terminal cells that text takes, styling aside.
func Width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Truncate cuts text that is already safe to at most width cells, ending it with "…".
func Truncate(text string, width int) string {
	if width <= 0 {
		return ""
	}
	if len(text) <= width {
		return text
	}
	return ansi.Truncate(text, width, "…")
}

// Clip is Line, then Truncate. It takes no longer for a value of megabytes.
func Clip(text string, width int) string {
	const bytesPerCell = 32 // more than the longest emoji takes
	if limit := (max(width, 0) + 1) * bytesPerCell; len(text) > limit {
		text = text[:limit] + "…"
	}
	return Truncate(Line(text), width)
}

// Pad truncates safe text, or fills it with spaces on the right, to exactly width cells.
func Pad(text string, width int) string {
	text, room := fit(text, width)
	return text + Spaces(room)
}

// PadLeft is Pad for text that is aligned to the right.
func PadLeft(text string, width int) string {
	text, room := fit(text, width)
	return Spaces(room) + text
}

// fit truncates text if it must, and returns the cells that are left over.
func fit(text string, width int) (fitted string, room int) {
	if room := width - Width(text); room >= 0 {
		return text, room
	}
	text = Truncate(text, width)
	return text, width - Width(text)
}

// TruncateStart cuts safe text to a width at its start, as suits a path.
func TruncateStart(text string, width int) string {
	if extra := Width(text) - width; extra > 0 {
		return ansi.TruncateLeft(text, extra+1, "…")
	}
	return text
}

// Wrap breaks safe text into lines of at most width cells, between words where it can.
func Wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, max(width, 1), ""), "\n")
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// JoinPresent joins the parts that are not empty.
func JoinPresent(separator string, parts ...string) string {
	var joined string
	for _, part := range parts {
		if joined != "" && part != "" {
			joined += separator + part
		} else {
			joined += part
		}
	}
	return joined
}

// Break is Wrap for code: it fills each line to the last cell, and keeps every space.
func Break(text string, width int) []string {
	return strings.Split(ansi.Hardwrap(text, max(width, 1), true), "\n")
}
