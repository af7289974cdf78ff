package jsontext

import (
	"bytes"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// A segment is the text between two line breaks that cannot lie inside a JSON value.
// Inside one, every line break follows one of {[,: or comes before one of ,:]} so
// segments can be found from any point of a file without parsing what came before.

func isSpace(c byte) bool { return c <= ' ' }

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

func separates(before, after byte) bool {
	return before != ',' && before != '{' && before != '[' && before != ':' &&
		after != ',' && after != '}' && after != ']' && after != ':'
}

// segmentEnd returns the end of the segment that begins at start.
func segmentEnd(data []byte, start int) int {
	for i := skipSpace(data, start); ; {
		length := bytes.IndexByte(data[i:], '\n')
		if length < 0 {
			return len(data)
		}
		newline := i + length
		if i = skipSpace(data, newline); i == len(data) || separates(data[skipSpaceBack(data, newline)-1], data[i]) {
			return newline + 1
		}
	}
}

// Cut implements reader.Syntax.
func (s *Syntax) Cut(data []byte, seen int, flow reader.Flow) int {
	if flow == reader.Ended {
		return len(data)
	}
	cut := lastBoundary(data, seen)
	if flow == reader.Paused {
		cut += settled(data[cut:])
	}
	return cut
}

// lastBoundary returns the end of the last segment that is followed by another.
func lastBoundary(data []byte, seen int) int {
	from := skipSpaceBack(data, seen)
	for end := skipSpaceBack(data, len(data)); end > from; {
		newline := lastNewline(data[from:end])
		if newline < 0 {
			break
		}
		newline += from
		if end = skipSpaceBack(data, newline); end == 0 || separates(data[end-1], data[skipSpace(data, newline)]) {
			return newline + 1
		}
	}
	return 0
}

// lastNewline is bytes.LastIndexByte, which goes a byte at a time, for long lines.
func lastNewline(data []byte) int {
	for end := len(data); end > 0; end -= 512 {
		start := max(end-512, 0)
		if bytes.IndexByte(data[start:end], '\n') >= 0 {
			return start + bytes.LastIndexByte(data[start:end], '\n')
		}
	}
	return -1
}

// settled returns how much of a last segment no later byte can change the meaning
// of: whole lines of plain text, and JSON values that are closed.
func settled(tail []byte) int {
	done := 0
	for at := 0; at < len(tail); {
		line := lineAt(tail, at)
		start := valueStart(tail[at:], len(line))
		if start < 0 {
			if at += len(line); tail[at-1] != '\n' || endsWithOpener(line) {
				break
			}
			done = at
			continue
		}
		start += at
		length, err := reader.Extent(reader.View(tail[start:]))
		if err != nil {
			break
		}
		at = start + length
		// What follows a broken value may be its rest, so only a line's end settles it.
		if fastjson.ValidateBytes(tail[start:at]) != nil {
			rest := lineAt(tail, at)
			if !bytes.HasSuffix(rest, []byte("\n")) || len(bytes.TrimSpace(rest)) > 0 {
				break
			}
		}
		done = at
	}
	return done
}

func endsWithOpener(line []byte) bool {
	end := skipSpaceBack(line, len(line))
	return end > 0 && (line[end-1] == '{' || line[end-1] == '[')
}

func lineAt(data []byte, at int) []byte {
	if length := bytes.IndexByte(data[at:], '\n'); length >= 0 {
		return data[at : at+length+1]
	}
	return data[at:]
}
