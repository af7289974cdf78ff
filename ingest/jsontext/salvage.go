package jsontext

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// valueStart returns where a JSON object, or an array of them, begins in the first
// limit bytes of data, or -1. Text such as "[planner]" or "{'a': 1}" is not one.
func valueStart(data []byte, limit int) int {
	for at := 0; ; at++ {
		length := bytes.IndexAny(data[at:limit], "{[")
		if length < 0 {
			return -1
		}
		at += length
		inner := at
		for inner < len(data) && data[inner] == '[' {
			inner = skipSpace(data, inner+1)
		}
		if inner < len(data) && data[inner] == '{' {
			if key := skipSpace(data, inner+1); key == len(data) || data[key] == '"' {
				return at
			}
		}
		if inner-at > reader.MaxDepth && bytes.Count(data[at:inner], []byte("[")) > reader.MaxDepth {
			return at
		}
		at = min(max(at, inner-1), limit-1)
	}
}

// salvage reads a segment that is not one JSON value: text around or between
// values, or a broken value, after which the good ones still load.
func (d *decoder) salvage(data []byte, at int) {
	for at < len(data) {
		line := lineAt(data, at)
		d.batch.Offset = at
		if format := d.syntax.lineFormat(line); format != nil {
			format.Decode(d.batch, line)
			at += len(line)
			continue
		}
		at = d.salvageLine(data, at, at+len(line))
	}
}

// maxFaults is more than a block of ordinary lines can hold.
const maxFaults = 200_000

// salvageLine reads the values that begin in a line, and returns where to go on.
func (d *decoder) salvageLine(data []byte, at, lineEnd int) int {
	for at < lineEnd {
		start := valueStart(data[at:], lineEnd-at)
		if start < 0 {
			break
		}
		start += at
		// Text may quote JSON, or something like it, without being a record.
		quoted := len(bytes.Trim(data[at:start], " \t\r,\x00\ufeff")) > 0
		if d.batch.Offset = start; len(d.batch.Faults) > maxFaults {
			d.batch.Skip("too many records are broken, so the rest of the line was left out")
			break
		}
		length, err := reader.Extent(reader.View(data[start:]))
		switch {
		case err == nil && d.parse(data[start:start+length]):
			at = start + length
		case reader.IsLimit(err):
			d.batch.Skip("%v", err)
			return afterBroken(data, start)
		case data[start] == '[':
			at = start + 1
			if err != nil && !quoted && endsAfterElement(data) {
				d.batch.Warn("the JSON array is never closed; the file may be cut off")
			}
		case quoted:
			return lineEnd
		case err == nil:
			d.batch.Skip("%s", fault(data[start:start+length]))
			if at = restart(data[:min(start+length, lineEnd)], start); at < 0 {
				at = start + length
			}
		default:
			d.batch.Skip("%v", err)
			if at = restart(data[:lineEnd], start); at < 0 {
				return afterBroken(data, start)
			}
		}
	}
	return max(at, lineEnd)
}

func endsAfterElement(data []byte) bool {
	data = bytes.TrimRight(data, " \t\r\n,")
	return bytes.HasSuffix(data, []byte("}"))
}

// lapses matches a string, or else what people and Python write that JSON does not
// allow: an infinite number, or a comma after the last item.
var lapses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?Infinity|,\s*[]}]`) })

func mended(lapse []byte) []byte {
	switch lapse[0] {
	case '"':
		return lapse
	case ',':
		return lapse[1:]
	}
	return []byte("null")
}

func (d *decoder) parse(text []byte) bool {
	v, err := d.parser.Parse(reader.View(text))
	if err != nil && len(text) <= retainLimit {
		v, err = d.parser.Parse(reader.View(lapses().ReplaceAllFunc(text, mended)))
	}
	if err == nil {
		d.value(v)
	}
	return err == nil
}

// fault says what is wrong with a value, without quoting it.
func fault(text []byte) string {
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		before := text[:syntax.Offset]
		if lines := bytes.Count(before, []byte("\n")); lines > 0 {
			return fmt.Sprintf("broken JSON %d lines further down: %v", lines, syntax)
		}
		return fmt.Sprintf("broken JSON at column %d: %v", syntax.Offset, syntax)
	}
	return "broken JSON"
}

// restart finds a record that was appended to a cut-off one on the same line, as
// after a crash. It begins with the same key. It returns -1 if there is none.
func restart(line []byte, start int) int {
	key := bytes.IndexByte(line[start:], ':')
	if key < 0 {
		return -1
	}
	opening := line[start : start+key+1]
	if next := bytes.Index(line[start+1:], opening); next >= 0 {
		return start + 1 + next
	}
	return -1
}

// afterBroken returns the next line that is not indented under the broken value at
// start, so that the value's parts are not taken for records.
func afterBroken(data []byte, start int) int {
	lineStart := lastNewline(data[:start]) + 1
	indent := skipSpace(data, lineStart) - lineStart
	at := start + len(lineAt(data, start))
	for at < len(data) && skipSpace(data, at)-at > indent {
		at += len(lineAt(data, at))
	}
	return at
}
