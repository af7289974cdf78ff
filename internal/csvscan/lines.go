package csvscan

import (
	"bytes"
	"strings"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// IsLineEnd reports whether c is LF or CR.
func IsLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// firstLine returns the length of the first line, with one byte of line end. It ignores quotes.
func firstLine(data []byte) int {
	for _, end := range [...]byte{'\n', '\r'} {
		if i := bytes.IndexByte(data, end); i >= 0 {
			data = data[:i+1]
		}
	}
	return len(data)
}

// WholeLines returns the length of data up to and with its last line end. It ignores quotes.
func WholeLines(data []byte) int {
	// A huge line is found out many times faster forwards than backwards.
	if bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') < 0 {
		return 0
	}
	return bytes.LastIndexAny(data, "\r\n") + 1
}

// MaxRow is the length past which a row is taken for a broken one.
const MaxRow = 8 << 20

// EndsInOverlongRow reports whether data ends in more than MaxRow bytes with no line end.
func EndsInOverlongRow(data []byte) bool {
	return len(data) > MaxRow && len(data)-WholeLines(data) > MaxRow
}

// WholeRows returns the length of data up to and with its last line end outside quotes.
func WholeRows(data []byte, separator byte) int {
	text := bytestring.View(data)
	end := WholeLines(data)
	at := 0
	for {
		next := strings.IndexByte(text[at:end], '"')
		if next < 0 {
			return end
		}
		at += next
		before := strings.TrimRight(text[:at], " ")
		if before != "" && !endsCell(before[len(before)-1], separator) {
			at++ // a quote in the middle of a cell is only text
			continue
		}
		length, state := scanQuoted(text[at:end], separator)
		switch state {
		case closedQuote:
			at += length
		case strayQuote:
			at++
		case openQuote:
			// Leave out its line. That may cut through an earlier cell of the row, so start again.
			end = WholeLines(data[:at])
			at = 0
		}
	}
}
