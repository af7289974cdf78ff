package jsontext

import "bytes"

// isSpace reports whether c is white space or another control character.
func isSpace(c byte) bool { return c <= ' ' }

// skipSpace returns the position of the first character from i on that is not a space.
func skipSpace(data []byte, i int) int {
	for i < len(data) && isSpace(data[i]) {
		i++
	}
	return i
}

// skipSpaceBack returns the position after the last character before i that is not a space.
func skipSpaceBack(data []byte, i int) int {
	for i > 0 && isSpace(data[i-1]) {
		i--
	}
	return i
}

// lineAt returns the rest of the line from at on, with its line break if it has one.
func lineAt(data []byte, at int) []byte {
	if length := bytes.IndexByte(data[at:], '\n'); length >= 0 {
		return data[at : at+length+1]
	}
	return data[at:]
}

// lastNewline returns the position of the last line break, or -1. A line may have
// megabytes, and bytes.LastIndexByte goes a byte at a time, so it searches in steps.
func lastNewline(data []byte) int {
	const step = 512
	for end := len(data); end > 0; end -= step {
		start := max(end-step, 0)
		if bytes.IndexByte(data[start:end], '\n') >= 0 {
			return start + bytes.LastIndexByte(data[start:end], '\n')
		}
	}
	return -1
}
