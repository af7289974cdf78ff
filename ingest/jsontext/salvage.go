package jsontext

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// valueStart returns where a JSON object, or an array of them, begins in the first limit
// bytes of data, or -1. Text such as "[planner]" or "{'a': 1}" is not one. Arrays that nest
// beyond the limit count as one, so that they are reported.
func valueStart(data []byte, limit int) int {
	for at := 0; at < limit; {
		length := bytes.IndexAny(data[at:limit], "{[")
		if length < 0 {
			break
		}
		at += length
		inner := at
		depth := 0
		for inner < len(data) && data[inner] == '[' {
			inner = skipSpace(data, inner+1)
			depth++
		}
		if beginsObject(data[inner:]) || depth > jsontree.MaxDepth {
			return at
		}
		at = max(at+1, inner)
	}
	return -1
}

// beginsObject reports whether text begins with a brace and then a key, or ends there.
func beginsObject(text []byte) bool {
	if len(text) == 0 || text[0] != '{' {
		return false
	}
	key := skipSpace(text, 1)
	return key == len(text) || text[key] == '"'
}

// salvage reads data[at:], a segment that is not one JSON value. It may have text around or
// between values, or a broken value, after which the good ones still load.
func (d *decoder) salvage(data []byte, at int) {
	for at < len(data) {
		line := lineAt(data, at)
		d.batch.Offset = at
		if format := d.syntax.lineFormatOf(line); format != nil {
			format.Decode(d.batch, line)
			at += len(line)
		} else {
			at = d.salvageLine(data, at, at+len(line))
		}
	}
}

// maxFaults is more than a block of ordinary lines can hold.
const maxFaults = 200_000

// salvageLine reads the values that begin in data[at:lineEnd], and returns where to go on.
func (d *decoder) salvageLine(data []byte, at, lineEnd int) int {
	b := d.batch
	for at < lineEnd {
		start := valueStart(data[at:], lineEnd-at)
		if start < 0 {
			break
		}
		start += at
		b.Offset = start
		if len(b.Faults) > maxFaults {
			b.Skip("too many records are broken, so the rest of the line was left out")
			break
		}
		// Other text may quote JSON, or something like it, without being a broken record.
		followsText := len(bytes.Trim(data[at:start], " \t\r,\x00\ufeff")) > 0
		length, err := jsontree.Extent(bytestring.View(data[start:]))
		end := start + length
		if err == nil && d.decodeLeniently(data[start:end]) {
			at = end
			continue
		}
		switch {
		case jsontree.IsLimit(err):
			b.Skip("%v", err)
			return afterBrokenValue(data, start)
		case data[start] == '[':
			// The elements are read one by one.
			at = start + 1
			if err != nil && !followsText && endsAfterElement(data) {
				b.Warn("the JSON array is never closed; the file may be cut off")
			}
		case followsText:
			return lineEnd
		case err == nil:
			b.Skip("%s", describeSyntaxError(data[start:end]))
			at = appendedRecord(data[:min(end, lineEnd)], start)
			if at < 0 {
				at = end
			}
		default:
			b.Skip("%v", err)
			at = appendedRecord(data[:lineEnd], start)
			if at < 0 {
				return afterBrokenValue(data, start)
			}
		}
	}
	return max(at, lineEnd)
}

// endsAfterElement reports whether data ends with an object, and perhaps a comma.
func endsAfterElement(data []byte) bool {
	data = bytes.TrimRight(data, " \t\r\n,")
	return bytes.HasSuffix(data, []byte("}"))
}

// decodeLeniently decodes one value, and reports whether it could be parsed. It allows what
// people and Python write but JSON forbids: an infinite number, or a comma after the last item.
func (d *decoder) decodeLeniently(text []byte) bool {
	v, err := d.parser.Parse(bytestring.View(text))
	if err != nil && len(text) <= maxRetainedBlock {
		corrected := stringOrMistake().ReplaceAllFunc(text, correctMistake)
		v, err = d.parser.Parse(bytestring.View(corrected))
	}
	if err != nil {
		return false
	}
	d.decodeValue(v)
	return true
}

// stringOrMistake matches those mistakes. It matches strings too, so as not to look inside them.
var stringOrMistake = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?Infinity|,\s*[]}]`)
})

func correctMistake(match []byte) []byte {
	switch match[0] {
	case '"':
		return match
	case ',':
		return match[1:]
	}
	return []byte("null")
}

// describeSyntaxError says what is wrong with a value, without quoting it.
func describeSyntaxError(text []byte) string {
	var syntaxErr *json.SyntaxError
	if !errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntaxErr) {
		return "broken JSON"
	}
	if lines := bytes.Count(text[:syntaxErr.Offset], []byte("\n")); lines > 0 {
		return fmt.Sprintf("broken JSON %d lines further down: %v", lines, syntaxErr)
	}
	return fmt.Sprintf("broken JSON at column %d: %v", syntaxErr.Offset, syntaxErr)
}

// appendedRecord finds a record that was appended to the cut-off one at start, on the same
// line, as happens after a crash. It begins with the same key. The result is -1 if there is none.
func appendedRecord(line []byte, start int) int {
	colon := bytes.IndexByte(line[start:], ':')
	if colon < 0 {
		return -1
	}
	opening := line[start : start+colon+1]
	if next := bytes.Index(line[start+1:], opening); next >= 0 {
		return start + 1 + next
	}
	return -1
}

// afterBrokenValue returns the start of the next line that is not indented under the broken
// value at start, so that the parts of that value are not taken for records.
func afterBrokenValue(data []byte, start int) int {
	lineStart := lastNewline(data[:start]) + 1
	indent := skipSpace(data, lineStart) - lineStart
	at := start + len(lineAt(data, start))
	for at < len(data) && skipSpace(data, at)-at > indent {
		at += len(lineAt(data, at))
	}
	return at
}
