package detail

import (
	"regexp"
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
)

const (
	margin     = "  "
	labelWidth = 9
	keyGap     = 2 // between a key and its value
	// A pane stops at maxLines, and one value at maxValueBytes.
	maxLines      = 20_000
	maxValueBytes = 256 << 10
)

// writer collects wrapped lines. It sanitises all the text that it is given.
type writer struct {
	theme *theme.Theme
	width int // inside the margins
	lines []string

	highlight      *regexp.Regexp // marked wherever it shows; may be nil
	firstHighlight int            // the first line that has it, counted from 1, or 0
}

func newWriter(t *theme.Theme, width int) *writer {
	return &writer{theme: t, width: max(width-2*len(margin), 1)}
}

// indented returns an empty writer for lines that w will add after one more margin.
func (w *writer) indented() *writer {
	return &writer{theme: w.theme, width: max(w.width-len(margin), 1), highlight: w.highlight}
}

func (w *writer) full() bool { return len(w.lines) >= maxLines }

// paragraph adds wrapped text. Its first line starts with prefix, and the others with
// furtherPrefix. The prefixes may be styled.
func (w *writer) paragraph(prefix, furtherPrefix string, style theme.Style, text string) {
	if w.full() {
		return
	}
	if excess := len(text) - maxValueBytes; excess > 0 {
		text = text[:maxValueBytes] + "… (" + wording.Count(excess) + " more bytes)"
	}
	lines := termtext.Wrap(termtext.Lines(text), w.width-termtext.Width(prefix))
	highlights := findHighlights(w.highlight, lines)
	for i, line := range lines {
		w.lines = append(w.lines, margin+prefix+paint(line, style, highlights[i], w.theme.Match))
		if len(highlights[i]) > 0 && w.firstHighlight == 0 {
			w.firstHighlight = len(w.lines)
		}
		prefix = furtherPrefix
	}
}

// labelledParagraph adds text to the right of a label, which is made width cells wide.
func (w *writer) labelledParagraph(label string, width int, style theme.Style, text string) {
	w.paragraph(w.theme.Muted.Render(termtext.Pad(label, width)), termtext.Spaces(width), style, text)
}

// fact adds a line such as "time     1.41s", unless the text is empty.
func (w *writer) fact(label string, style theme.Style, text string) {
	if text != "" {
		w.labelledParagraph(label, labelWidth, style, text)
	}
}

// keyValue adds a key, in a column of keyWidth cells, and its value. A longer key pushes
// its value to the right or, if both do not fit on one line, to the next line.
func (w *writer) keyValue(key string, keyWidth int, style theme.Style, value string) {
	key = termtext.Clip(key, w.width)
	if needed := termtext.Width(key); needed > keyWidth {
		keyWidth = needed
		if keyWidth+keyGap+termtext.Width(termtext.Clip(value, w.width)) > w.width {
			w.paragraph("", "", w.theme.Muted, key)
			w.paragraph(margin, margin, style, value)
			return
		}
	}
	w.labelledParagraph(key, keyWidth+keyGap, style, value)
}

func (w *writer) heading(text string) {
	if w.full() {
		return
	}
	text = termtext.Clip(text, w.width-1)
	dots := strings.Repeat("┈", max(w.width-termtext.Width(text)-1, 0))
	w.lines = append(w.lines, "", margin+w.theme.Strong.Render(text)+" "+w.theme.Faint.Render(dots))
}

// commas joins the parts that are not empty.
func commas(parts ...string) string { return termtext.JoinPresent(", ", parts...) }

// clipName cuts a name or an id to a length that suits a fact.
func clipName(name string) string {
	const maxWidth = 200
	return termtext.Clip(name, maxWidth)
}

// labelled is "label value", or "" with no value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + clipName(value)
}
