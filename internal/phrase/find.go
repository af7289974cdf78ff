package phrase

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"
)

// Find returns where a text first has the phrase, as byte offsets. It prefers a place that
// InWithWholeNumbers would accept.
func (p *Phrase) Find(text string) (start, end int, found bool) {
	for from, to := range p.places(text) {
		if !splitsNumber(text, from, to) {
			return from, to, true
		}
		if !found {
			start = from
			end = to
			found = true
		}
	}
	return start, end, found
}

// InWithWholeNumbers is In, but does not find "4 days" in "14 days" or in "1.4 days".
func (p *Phrase) InWithWholeNumbers(text string) bool {
	start, end, found := p.Find(text)
	return found && !splitsNumber(text, start, end)
}

// places yields the start and end of each place where a text has the phrase.
func (p *Phrase) places(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if p.IsEmpty() || !p.In(text) {
			return
		}
		buffer := make([]byte, 0, len(p.normal)+utf8.UTFMax)
		for start := range text {
			length := max(p.lengthAt(text[start:], asWritten, buffer), p.lengthAt(text[start:], unescaped, buffer))
			if length > 0 && !yield(start, start+length) {
				return
			}
		}
	}
}

// lengthAt returns how many bytes at the start of text spell the phrase, or 0.
func (p *Phrase) lengthAt(text string, mode escapeMode, normal []byte) int {
	if text[0] == '*' || text[0] == '`' {
		return 0
	}
	if isNormalByte(text[0]) && text[0] != p.normal[0] {
		return 0
	}
	rest := text
	for rest != "" && len(normal) < len(p.normal) && bytes.HasPrefix(p.normal, normal) {
		normal, rest = appendNormal(normal, rest, len(normal)+1, mode)
	}
	if !bytes.HasPrefix(normal, p.normal) {
		return 0
	}
	return len(text) - len(rest)
}

func splitsNumber(text string, start, end int) bool {
	isDigitAt := func(i int) bool { return 0 <= i && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	isPointAt := func(i int) bool { return 0 <= i && i < len(text) && text[i] == '.' }
	afterEscape := start >= len(`\u00a0`) && strings.HasPrefix(text[start-len(`\u00a0`):], `\u`)
	followsNumber := isDigitAt(start-1) || isPointAt(start-1) && isDigitAt(start-2)
	atStart := isDigitAt(start) && followsNumber && !afterEscape
	atEnd := isDigitAt(end-1) && (isDigitAt(end) || isPointAt(end) && isDigitAt(end+1))
	return atStart || atEnd
}

// Excerpt is a phrase as a text has it, with the words around it.
type Excerpt struct{ Before, Match, After string }

// String joins the excerpt's parts.
func (e Excerpt) String() string { return e.Before + e.Match + e.After }

// Excerpt returns the first place where a text has the phrase, on one line, with about so
// many bytes on each side. An ellipsis marks where it was cut.
func (p *Phrase) Excerpt(text string, around int) (Excerpt, bool) {
	start, end, found := p.Find(text)
	if !found {
		return Excerpt{}, false
	}
	before := text[max(start-around, 0):start]
	if start > around {
		_, whole, hasSpace := strings.Cut(before, " ")
		if !hasSpace {
			whole = strings.ToValidUTF8(before, "")
		}
		before = "…" + whole
	}
	after := text[end:min(end+around, len(text))]
	if end+around < len(text) {
		if space := strings.LastIndexAny(after, " \n"); space > 0 {
			after = after[:space]
		}
		after = strings.ToValidUTF8(after, "") + "…"
	}
	return Excerpt{strings.TrimLeft(oneLine(before), " "), oneLine(text[start:end]), strings.TrimRight(oneLine(after), " ")}, true
}

// oneLine puts one space in the place of each run of white space.
func oneLine(text string) string {
	const edge = "|" // keeps the white space at either end
	joined := strings.Join(strings.Fields(edge+text+edge), " ")
	return joined[len(edge) : len(joined)-len(edge)]
}
