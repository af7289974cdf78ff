package phrase

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// escapeMode says whether JSON escapes are undone while a text is normalised.
type escapeMode bool

const (
	asWritten escapeMode = false
	unescaped escapeMode = true
)

// appendNormal appends text to out in lower case, with plain punctuation, no Markdown
// emphasis, and one space for each run of white space. It stops once out has limit
// bytes, and returns the rest of text too.
func appendNormal(out []byte, text string, limit int, mode escapeMode) (normal []byte, rest string) {
	i := 0
	for i < len(text) && len(out) < limit {
		if isNormalByte(text[i]) {
			out = append(out, text[i])
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == '\\' && mode == unescaped {
			r, size = decodeEscape(text[i:])
		}
		out = appendNormalRune(out, r)
		i += size
	}
	return out, text[i:]
}

// isNormalByte picks out the common bytes that normalising leaves alone: lower-case
// letters, digits, and the punctuation next to them in ASCII.
func isNormalByte(b byte) bool {
	nearLetters := b >= '_' && b < utf8.RuneSelf && b != '`'
	nearDigits := b > '*' && b < 'A'
	return nearLetters || nearDigits
}

func appendNormalRune(out []byte, r rune) []byte {
	switch r {
	case '\\', '*', '`':
		return out
	case '‘', '’':
		r = '\''
	case '“', '”':
		r = '"'
	case '–', '—', '‑':
		r = '-'
	case '…':
		return append(out, "..."...)
	}
	if !unicode.IsSpace(r) {
		return utf8.AppendRune(out, unicode.ToLower(r))
	}
	if len(out) > 0 && out[len(out)-1] == ' ' {
		return out
	}
	return append(out, ' ')
}

// decodeEscape reads the JSON escape that text starts with. It takes any number of
// backslashes, because JSON inside JSON doubles them.
func decodeEscape(text string) (r rune, size int) {
	rest := strings.TrimLeft(text, `\`)
	size = len(text) - len(rest)
	if rest != "" && strings.IndexByte("nrt", rest[0]) >= 0 {
		return ' ', size + 1
	}
	r, ok := parseCodeUnit(rest)
	if !ok {
		return '\\', size
	}
	size += codeUnitSize
	rest = strings.TrimLeft(text[size:], `\`)
	if low, ok := parseCodeUnit(rest); ok && utf16.IsSurrogate(r) {
		return utf16.DecodeRune(r, low), len(text) - len(rest) + codeUnitSize
	}
	return r, size
}

const codeUnitSize = len("u00e9")

func parseCodeUnit(text string) (rune, bool) {
	if len(text) < codeUnitSize || text[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[1:codeUnitSize], 16, 16)
	return rune(unit), err == nil
}
