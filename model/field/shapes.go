package field

import (
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const maxWord = 100

// IsWord reports whether text is a short name, such as an error's type, rather than
// prose, a path or a URL.
func IsWord(text string) bool {
	return len(text) <= maxWord && madeOf(text, "_-.:/$*#") && !strings.HasPrefix(text, "/") && !strings.Contains(text, ":/")
}

// IsIndex reports whether one level of a dotted key is a place in a list.
func IsIndex(level string) bool { return level != "" && strings.Trim(level, "0123456789") == "" }

// IsIdentifier reports whether a key or an event's name looks like part of a program,
// rather than like data: prose, a path, an address, a long number or a secret.
func IsIdentifier(text string) bool {
	const mostDigits = 6
	digitCount := 0
	numbers := 0 // levels in a row that are only digits
	for level := range strings.SplitSeq(text, ".") {
		if level == "" || IsIndex(level) {
			numbers++ // a list index, or part of an IP address
			if numbers == 4 || len(level) > 4 {
				return false
			}
			continue
		}
		numbers = 0
		for i := range len(level) {
			if '0' <= level[i] && level[i] <= '9' {
				digitCount++
			}
		}
	}
	return text != "" && len(text) <= maxWord && digitCount <= mostDigits && madeOf(text, "_-.") && !LooksLikeSecret(text)
}

// isAlphanumeric is a table because the letters and digits of an id defeat branch prediction.
var isAlphanumeric = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

// madeOf reports whether text has only ASCII letters, digits and these marks.
func madeOf(text, marks string) bool {
	for i := range len(text) {
		if c := text[i]; !isAlphanumeric[c] && strings.IndexByte(marks, c) < 0 {
			return false
		}
	}
	return true
}

// isIDList reports whether text is a word or a list of them.
func isIDList(text string) bool {
	for id := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
		id = strings.Trim(id, `" `)
		if !IsWord(id) || isIP(id) {
			return false
		}
	}
	return true
}

// isNumber reports whether text has only the characters that a number is written with.
func isNumber(text string) bool { return strings.Trim(text, "0123456789.+-eE") == "" }

// isMeasure reports whether text looks like a number, an amount with its unit, a date or a boolean.
func isMeasure(text string) bool {
	hasDigit := false
	for _, c := range []byte(strings.TrimSuffix(text, "µs")) {
		switch c {
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			hasDigit = true
		case ' ', '.', ',', ':', '/', '+', '-', '$', 'T', 'Z', 'e', 'E', 'm', 's', 'u', 'n', 'h':
		default:
			return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
		}
	}
	return hasDigit || text == ""
}

// isIP reports whether text is an IP address other than this machine's, with a port or not.
func isIP(text string) bool {
	const longest = len("[ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255]:65535")
	// These cheap tests spare most texts the parser, whose errors allocate.
	mayBeV4 := strings.Count(text, ".") == 3
	mayBeV6 := strings.Count(text, ":") >= 2 && !strings.Contains(text, "-")
	if len(text) > longest || !mayBeV4 && !mayBeV6 {
		return false
	}
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return !withPort.Addr().IsLoopback()
	}
	address, err := netip.ParseAddr(text)
	return err == nil && !address.IsLoopback()
}

var emailPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN_.+-]@[\pL\pN-]+(\.[\pL\pN-]+)*\.\pL{2,}`)
})

// HoldsAddress reports whether text has an email address in it, or is an IP address.
func HoldsAddress(text string) bool {
	return strings.IndexByte(text, '@') >= 0 && emailPattern().MatchString(text) || isIP(text)
}
