package csvscan

import (
	"bytes"
	"iter"
)

// maxHeader bounds the bytes of a header.
const maxHeader = 16 << 10

// Splits yields each way to split a line that may be a header: a usual separator, and the
// names that it gives. The names are valid until the next.
func Splits(line []byte) iter.Seq2[byte, []string] {
	return func(yield func(separator byte, names []string) bool) {
		if len(line) > maxHeader {
			return
		}
		var row Row
		for _, separator := range []byte(",;\t|") {
			row.Split(bytes.TrimPrefix(line, []byte("\ufeff")), separator)
			if !yield(separator, row.Cells) {
				return
			}
		}
	}
}

// maxTitleLines is how many lines, apart from empty ones, are searched for the header.
const maxTitleLines = 30

// HeaderCandidates yields each line near the top of data that may be its header, trimmed, with
// the text after it. It stops at a line of JSON.
func HeaderCandidates(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(line, rest []byte) bool) {
		rest := data
		for lines := 0; len(rest) > 0 && lines < maxTitleLines; {
			length := firstLine(rest)
			line := bytes.TrimSpace(rest[:length])
			rest = rest[length:]
			if len(line) == 0 {
				continue
			}
			if line[0] == '{' || !yield(line, rest) {
				return
			}
			lines++
		}
	}
}
