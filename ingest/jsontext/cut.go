package jsontext

import (
	"bytes"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// A boundary is a line break that cannot lie inside a JSON value, and a segment is the
// text between two boundaries. Inside a value, every line break follows one of {[,: or
// comes before one of ,:]} and so boundaries can be found from any point of a file,
// without parsing what came before.

// isBoundary reports whether a line break is a boundary, given the nearest characters
// before and after it that are not spaces.
func isBoundary(before, after byte) bool {
	switch before {
	case '{', '[', ',', ':':
		return false
	}
	switch after {
	case '}', ']', ',', ':':
		return false
	}
	return true
}

// segmentEnd returns the end of the segment that begins at start.
func segmentEnd(data []byte, start int) int {
	for at := skipSpace(data, start); ; {
		length := bytes.IndexByte(data[at:], '\n')
		if length < 0 {
			return len(data)
		}
		newline := at + length
		at = skipSpace(data, newline)
		if at == len(data) || isBoundary(data[skipSpaceBack(data, newline)-1], data[at]) {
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
		cut += completeLength(data[cut:])
	}
	return cut
}

// lastBoundary returns the end of the last segment that is followed by another, or 0.
// There is none in data[:seen].
func lastBoundary(data []byte, seen int) int {
	from := skipSpaceBack(data, seen)
	for end := skipSpaceBack(data, len(data)); end > from; {
		newline := lastNewline(data[from:end])
		if newline < 0 {
			break
		}
		newline += from
		end = skipSpaceBack(data, newline)
		if end == 0 || isBoundary(data[end-1], data[skipSpace(data, newline)]) {
			return newline + 1
		}
	}
	return 0
}

// completeLength returns how much of an input's last segment can be read now, because no
// later byte can change its meaning: whole lines of plain text, and values that are closed.
func completeLength(segment []byte) int {
	complete := 0
	for complete < len(segment) {
		rest := segment[complete:]
		line := lineAt(rest, 0)
		start := valueStart(rest, len(line))
		if start < 0 {
			if !endsInNewline(line) || endsInOpeningBracket(line) {
				break
			}
			complete += len(line)
			continue
		}
		length, err := jsontree.Extent(bytestring.View(rest[start:]))
		if err != nil {
			break
		}
		end := start + length
		// What follows a broken value may be more of it, unless its line ends there.
		if fastjson.ValidateBytes(rest[start:end]) != nil {
			if after := lineAt(rest, end); !endsInNewline(after) || len(bytes.TrimSpace(after)) > 0 {
				break
			}
		}
		complete += end
	}
	return complete
}

func endsInNewline(line []byte) bool { return bytes.HasSuffix(line, []byte("\n")) }

func endsInOpeningBracket(line []byte) bool {
	end := skipSpaceBack(line, len(line))
	return end > 0 && (line[end-1] == '{' || line[end-1] == '[')
}
