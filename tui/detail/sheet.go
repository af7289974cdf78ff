package detail

import (
	"regexp"
	"strings"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
)

const (
	margin     = "  "
	labelWidth = 9
	// A pane stops at mostLines, and one value at longestValue bytes.
	mostLines    = 20_000
	longestValue = 256 << 10
)

// sheet collects wrapped lines. It sanitises all the text that it is given.
type sheet struct {
	theme *theme.Theme
	width int // inside the margins
	lines []string

	sought *regexp.Regexp // lit wherever it shows; may be nil
	found  int            // how many lines there are down to the first with it, or 0
}

func newSheet(t *theme.Theme, width int) *sheet {
	return &sheet{theme: t, width: max(width-2*len(margin), 1)}
}

func (s *sheet) full() bool { return len(s.lines) >= mostLines }

// hang adds text after a styled lead, and wraps it under a lead for further lines.
func (s *sheet) hang(lead, further string, style theme.Style, text string) {
	if s.full() {
		return
	}
	if len(text) > longestValue {
		text = text[:longestValue] + "… (" + report.Count(len(text)-longestValue) + " more bytes)"
	}
	lines := report.Wrap(report.Lines(text), s.width-report.Width(lead))
	if first := s.paint(lines, style); first >= 0 && s.found == 0 {
		s.found = len(s.lines) + first + 1
	}
	for _, line := range lines {
		s.lines, lead = append(s.lines, margin+lead+line), further
	}
}

// fact adds a line such as "time     1.41s", unless the text is empty.
func (s *sheet) fact(label string, style theme.Style, text string) {
	if text != "" {
		s.hang(s.theme.Muted.Render(report.Pad(label, labelWidth)), report.Spaces(labelWidth), style, text)
	}
}

// pair adds a key and its value, side by side where there is room.
func (s *sheet) pair(key string, keyWidth int, style theme.Style, value string) {
	key = report.Clip(key, s.width)
	if report.Width(key) > keyWidth {
		if keyWidth = report.Width(key); keyWidth+2+report.Width(report.Clip(value, s.width)) > s.width {
			s.hang("", "", s.theme.Muted, key)
			s.hang(margin, margin, style, value)
			return
		}
	}
	s.hang(s.theme.Muted.Render(report.Pad(key, keyWidth+2)), report.Spaces(keyWidth+2), style, value)
}

func (s *sheet) heading(text string) {
	if !s.full() {
		text = report.Clip(text, s.width-1)
		dots := strings.Repeat("┈", max(s.width-report.Width(text)-1, 0))
		s.lines = append(s.lines, "", margin+s.theme.Strong.Render(text)+" "+s.theme.Faint.Render(dots))
	}
}

// commas joins the parts that are not empty.
func commas(parts ...string) string { return report.JoinPresent(", ", parts...) }

// labelled is "label value", or "" with no value.
func labelled(label, value string) string {
	const longest = 200
	if value == "" {
		return ""
	}
	return label + " " + report.Clip(value, longest)
}
