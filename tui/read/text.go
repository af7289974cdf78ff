package read

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// ink is how a byte of text is painted: a termtext.Tone, or one of these.
type ink uint8

const (
	plainInk  = ink(termtext.Plain)
	mutedInk  = ink(termtext.Muted)
	strongInk = ink(termtext.Strong)

	codeInk  ink = 254
	matchInk ink = 255
)

func (i ink) style(t *theme.Theme) theme.Style {
	switch i {
	case codeInk:
		return t.Kind(record.KindTool)
	case matchInk:
		return t.Match
	}
	return t.Tone(termtext.Tone(i))
}

// styledText is safe text with an ink for each byte, so that it can be cut anywhere.
type styledText struct {
	text string
	inks []ink
}

// styledBuilder builds a styledText.
type styledBuilder struct {
	text strings.Builder
	inks []ink
}

func (b *styledBuilder) add(text string, with ink) {
	b.text.WriteString(text)
	for range len(text) {
		b.inks = append(b.inks, with)
	}
}

// finish returns the text, with the sought phrases lit.
func (b *styledBuilder) finish(sought phrase.Set) styledText {
	text := b.text.String()
	for _, place := range sought.Places(text) {
		for i := place.Start; i < place.End; i++ {
			b.inks[i] = matchInk
		}
	}
	return styledText{text, b.inks}
}

// styleBlock makes a block safe and gives it its inks. Base is the ink of ordinary words.
func styleBlock(block conversation.Block, base ink, sought phrase.Set) styledText {
	var b styledBuilder
	for line := range strings.Lines(termtext.Lines(block.Text)) {
		switch block.Kind {
		case conversation.Prose:
			b.addProse(line, base)
		case conversation.JSON:
			b.addJSON(line)
		case conversation.Diff:
			b.add(line, ink(wording.DiffTone(line)))
		default:
			b.add(line, plainInk)
		}
	}
	return b.finish(sought)
}

var (
	heading = regexp.MustCompile(`^#{1,6} +`)
	// emphasis matches `code`, or **bold** where the stars do not stand within a word.
	emphasis = regexp.MustCompile("`[^`]+`" + `|\B\*\*[^\s*](?:[^*]*[^\s*])?\*\*\B`)
	// listItem matches the indent and the marker under which a wrapped line does not go.
	listItem = regexp.MustCompile(`^ *(?:(?:[-*•>]|\d{1,3}[.)]) +)?`)
)

// addProse adds a line of Markdown, with bold type in the place of the marks that ask for it.
func (b *styledBuilder) addProse(line string, base ink) {
	if marks := heading.FindString(line); marks != "" {
		line = line[len(marks):]
		base = strongInk
	}
	b.addEmphasis(line, base, strongInk)
}

func (b *styledBuilder) addEmphasis(line string, base, bold ink) {
	done := 0
	if strings.ContainsAny(line, "`*") {
		for _, at := range emphasis.FindAllStringIndex(line, -1) {
			b.add(line[done:at[0]], base)
			done = at[1]
			if marked := line[at[0]:at[1]]; marked[0] == '`' {
				b.add(marked, codeInk)
			} else {
				b.add(strings.Trim(marked, "*"), bold)
			}
		}
	}
	b.add(line[done:], base)
}

// addJSON adds a line of indented JSON, with its key set apart.
func (b *styledBuilder) addJSON(line string) {
	member := strings.TrimLeft(line, " ")
	key, err := strconv.QuotedPrefix(member)
	keyEnd := 0
	if err == nil && strings.HasPrefix(member[len(key):], ":") {
		keyEnd = len(line) - len(member) + len(key)
	}
	b.add(line[:keyEnd], codeInk)
	b.add(line[keyEnd:], plainInk)
}

func (s styledText) slice(from, to int) styledText {
	return styledText{s.text[from:to], s.inks[from:to]}
}

// cutLine returns the first line, and what follows its line break.
func (s styledText) cutLine() (line, rest styledText) {
	end := strings.IndexByte(s.text, '\n')
	if end < 0 {
		return s, styledText{}
	}
	return s.slice(0, end), s.slice(end+1, len(s.text))
}

// cutToFit returns as much of a line as fits in width cells, at least one character, and the
// rest. It cuts between words where it can, and drops the spaces there.
func (s styledText) cutToFit(width int) (start, rest styledText) {
	end := 0
	for used := 0; end < len(s.text); {
		character, cells := ansi.FirstGraphemeCluster(s.text[end:], ansi.GraphemeWidth)
		used += cells
		if used > width && end > 0 {
			break
		}
		end += len(character)
	}
	if end == len(s.text) {
		return s, styledText{}
	}
	// A long word, such as a path or a sentence in Chinese, is broken where the line ends.
	space := strings.LastIndexByte(s.text[:end+1], ' ')
	if space > end/3 && strings.TrimSpace(s.text[:space]) != "" {
		end = space
	}
	after := strings.TrimLeft(s.text[end:], " ")
	return s.slice(0, end), s.slice(len(s.text)-len(after), len(s.text))
}

func (s styledText) paint(t *theme.Theme) string {
	var painted strings.Builder
	start := 0
	for end := 1; end <= len(s.text); end++ {
		if end == len(s.text) || s.inks[end] != s.inks[start] {
			painted.WriteString(s.inks[start].style(t).Render(s.text[start:end]))
			start = end
		}
	}
	return painted.String()
}
