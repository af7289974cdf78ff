package jsonwrite

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// needsNoEscape marks the bytes that stand for themselves in a JSON string.
var needsNoEscape = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// AppendQuoted appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendQuoted(dst []byte, text string) []byte {
	for i := range len(text) {
		if !needsNoEscape[text[i]] {
			quoted, _ := marshal(text) // every string can be marshalled
			return appendTerminalSafe(dst, quoted)
		}
	}
	dst = append(dst, '"')
	dst = append(dst, text...)
	return append(dst, '"')
}

// appendTerminalSafe appends JSON text, escaping the control characters and direction
// overrides that JSON allows in a string but a terminal would obey.
func appendTerminalSafe(dst, text []byte) []byte {
	copied := 0
	for i, c := range text {
		if c <= '~' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			dst = append(dst, text[copied:i]...)
			dst = fmt.Appendf(dst, `\u%04x`, r)
			copied = i + size
		}
	}
	return append(dst, text[copied:]...)
}
