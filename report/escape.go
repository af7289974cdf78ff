package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/report/termtext"
)

// csvCell makes text safe for a spreadsheet: what would start a formula gets an
// apostrophe before it. A negative number stays a number.
func csvCell(text string) string {
	text = termtext.Line(text)
	switch firstRune(strings.TrimLeftFunc(text, unicode.IsSpace)) {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
	default:
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789.e+-") == "" {
		return text
	}
	return "'" + text
}

// markdownText escapes text for a table cell or the middle of a line, so that it
// adds no emphasis, link, image, HTML, formula or mention.
func markdownText(text string) string { return string(appendMarkdownText(nil, text)) }

func appendMarkdownText(out []byte, text string) []byte {
	text = termtext.Line(text)
	copied := 0
	for i := range len(text) { // every sign that matters is one byte
		switch before, after := text[:i], text[i+1:]; {
		case startsMarkup(before, text[i], after):
			out, copied = appendAll(out, text[copied:i], `\`), i
		case text[i] == '@' && unicode.IsLetter(firstRune(after)):
			// A backslash stops neither a mention nor a mail link.
			out, copied = appendAll(out, text[copied:i], "@&#8288;"), i+1
		}
	}
	return append(out, text[copied:]...)
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// markdownItem is markdownText for the start of a line, where more signs have a meaning.
func markdownItem(text string) string {
	text = markdownText(strings.TrimSpace(text))
	rest := strings.TrimLeft(text, "0123456789")
	number := text[:len(text)-len(rest)]
	if number == "" && strings.IndexAny(rest, "-+=") == 0 || number != "" && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return number + `\` + rest
	}
	return text
}

func startsMarkup(before string, sign byte, after string) bool {
	switch sign {
	case '\\', '`', '*', '[', ']', '<', '>', '|', '#', '~', '&':
		return true
	case '_':
		last, _ := utf8.DecodeLastRuneInString(before)
		return !isWordRune(last) || !isWordRune(firstRune(after))
	case '$':
		return !unicode.IsDigit(firstRune(after)) && firstRune(after) != '?'
	case ':':
		return firstRune(after) == '/'
	case '.':
		return strings.EqualFold(before[max(len(before)-3, 0):], "www")
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
