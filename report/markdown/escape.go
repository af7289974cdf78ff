package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/report/termtext"
)

// escape makes text fit for a table cell or the middle of a line, so that it adds no
// emphasis, link, image, HTML, formula or mention.
func escape(text string) string { return string(appendEscaped(nil, text)) }

func appendEscaped(out []byte, text string) []byte {
	const wordJoiner = "&#8288;"
	text = termtext.Line(text)
	copied := 0
	for i := range len(text) { // every sign that matters is one byte
		before, after := text[:i], text[i+1:]
		switch {
		case startsMarkup(before, text[i], after):
			out = append(out, text[copied:i]...)
			out = append(out, '\\')
			copied = i
		case text[i] == '@' && unicode.IsLetter(firstRune(after)):
			// A backslash stops neither a mention nor a mail link.
			out = append(out, text[copied:i]...)
			out = append(out, "@"+wordJoiner...)
			copied = i + 1
		}
	}
	return append(out, text[copied:]...)
}

// escapeLine is escape for the start of a line, where a list or a heading's underline may begin.
func escapeLine(text string) string {
	text = escape(strings.TrimSpace(text))
	rest := strings.TrimLeft(text, "0123456789")
	number := text[:len(text)-len(rest)]
	startsBullet := number == "" && strings.IndexAny(rest, "-+=") == 0
	startsNumbering := number != "" && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))
	if startsBullet || startsNumbering {
		return number + `\` + rest
	}
	return text
}

// startsMarkup reports whether a sign has a meaning between the texts before and after it.
func startsMarkup(before string, sign byte, after string) bool {
	switch sign {
	case '\\', '`', '*', '[', ']', '<', '>', '|', '#', '~', '&':
		return true
	case '_': // emphasis, unless it is inside a word
		last, _ := utf8.DecodeLastRuneInString(before)
		return !isWordRune(last) || !isWordRune(firstRune(after))
	case '$': // a formula, unless it begins a price
		return !unicode.IsDigit(firstRune(after)) && firstRune(after) != '?'
	case ':': // a link with a scheme
		return firstRune(after) == '/'
	case '.': // a link with none
		return strings.EqualFold(before[max(len(before)-len("www"), 0):], "www")
	}
	return false
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
