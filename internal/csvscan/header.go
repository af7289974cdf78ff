package csvscan

import (
	"bytes"
	"iter"
)

// maxTitleLines is how many lines, apart from empty ones, are searched for the header.
const maxTitleLines = 30

// HeaderCandidates yields each line near the top of data that may be its header, trimmed, with
// the text after it. It stops at a line of JSON.
func HeaderCandidates(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(line, rest []byte) bool) {
		rest := data
		for lines := 0; len(rest) > 0 && lines < maxTitleLines; {
			length := FirstLine(rest)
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
