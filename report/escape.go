package report

import (
	"strconv"
	"strings"
	"unicode"
)

// csvCell makes text safe for a spreadsheet: what would start a formula gets an
// apostrophe before it. A negative number stays a number.
func csvCell(text string) string {
	text = Line(text)
	start := strings.TrimLeftFunc(text, unicode.IsSpace)
	if start == "" || !strings.ContainsRune("=+-@＝＋－＠", []rune(start[:min(len(start), 4)])[0]) {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789.e+-") == "" {
		return text
	}
	return "'" + text
}

// csvNumber writes a number for a machine: unrounded, with no exponent or commas.
func csvNumber[N Integer | ~float64](n N) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }

// markdownText escapes text for a table cell or the middle of a line, so that it
// adds no emphasis, link, image, HTML, formula or mention.
func markdownText(text string) string {
	runes := []rune(" " + Line(text) + " ")
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		r, next := runes[i], runes[i+1]
		if startsMarkup(runes[:i], r, next) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if r == '@' && unicode.IsLetter(next) {
			out.WriteString("&#8288;") // a backslash stops neither a mention nor a mail link
		}
	}
	return out.String()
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

func startsMarkup(before []rune, r, next rune) bool {
	switch r {
	case '\\', '`', '*', '[', ']', '<', '>', '|', '#', '~', '&':
		return true
	case '_':
		return !isWordRune(before[len(before)-1]) || !isWordRune(next)
	case '$':
		return !unicode.IsDigit(next) && next != '?'
	case ':':
		return next == '/'
	case '.':
		return strings.EqualFold(string(before[max(len(before)-3, 0):]), "www")
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
