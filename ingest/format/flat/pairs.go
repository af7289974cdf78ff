package flat

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Pairs reads a timestamped line of key=value pairs as a flat record:
//
//	2026-09-15T14:03:22Z ERROR finish_reason=content_filter query_hash=a3f9
var Pairs = jsontext.LineFormat{Match: hasPairs, Decode: decodePairs}

// hasPairs reports whether a line begins with a date, and has a key=value pair or a Python dict with counts.
func hasPairs(line []byte) bool {
	line = bytes.TrimLeft(line, "[")
	for _, key := range []string{"time=", "ts=", "timestamp="} {
		line = bytes.TrimPrefix(line, []byte(key))
	}
	line = bytes.TrimLeft(line, `"`)
	if !startsWithDate(line) {
		return false
	}
	// A line that only introduces a JSON record is left to the JSON formats.
	beforeJSON, object, _ := bytes.Cut(line, []byte("{"))
	return isDictWithCounts(bytestring.View(object)) || bytes.IndexByte(beforeJSON, '=') >= 0
}

// isDictWithCounts reports whether what follows a "{" is a Python dict that mentions tokens.
// Programs log any other for reasons that have nothing to do with traces.
func isDictWithCounts(members string) bool {
	return strings.HasPrefix(members, "'") && strings.Contains(members, "tokens'")
}

// startsWithDate is a quick test for the likes of 2026-09-15 or 2026/09/15, with room for a time.
func startsWithDate(line []byte) bool {
	if len(line) < len("2026-09-15T14:03:22Z") || line[0] != '2' {
		return false
	}
	separator := line[len("2026")]
	return (separator == '-' || separator == '/') && line[len("2026-09")] == separator
}

func decodePairs(b *reader.Batch, line []byte) {
	b.Format = pairsFormat
	s := b.FlatSpan()
	text := strings.TrimSpace(bytestring.View(line))
	stamp, rest := leadingTime(text)
	s.Attribute(s.Key("time"), reader.Text(stamp))
	rest = readDict(b, s, rest)
	var message []string // the words that are no pair
	for rest != "" {
		var key, value string
		key, value, rest = nextPair(rest)
		switch {
		case key != "":
			s.Attribute(s.Key(key), reader.Typed(value))
		case !s.Has(field.Level) && isLevel(value):
			s.Attribute(s.Key("level"), reader.Text(strings.Trim(value, levelPunctuation)))
		case value != "" && value != "-" && value != "|":
			message = append(message, value)
		}
	}
	s.Attribute(s.Key("message"), reader.Text(strings.Join(message, " ")))
	s.Set(field.Level, reader.Text("info")) // it is a log line whether or not it names a level
	finish(b, s, func() record.Key { return record.KeyOf(text) }, false)
}

// readDict gives the members of a dict with counts, if the text has one, and returns the rest of the text.
func readDict(b *reader.Batch, s *reader.Builder, text string) string {
	before, members, _ := strings.Cut(text, "{")
	if !isDictWithCounts(members) {
		return text
	}
	end := strings.LastIndexByte(members, '}') + 1
	dict := b.ParseObject("{" + members[:end])
	if dict == nil {
		return text
	}
	s.Attributes("", dict)
	responses.Fill(b, s, dict)
	return strings.TrimSpace(before + members[end:])
}

// leadingTime splits off a date, and a time of day after a space, in brackets or not.
func leadingTime(line string) (stamp, rest string) {
	if line[0] == '[' {
		stamp, rest, _ = strings.Cut(line[1:], "]")
		return stamp, strings.TrimSpace(rest)
	}
	if line[0] != '2' {
		return "", line
	}
	from := min(len("2026-09-15T"), len(line))
	if length := strings.IndexByte(line[from:], ' '); length >= 0 {
		return line[:from+length], strings.TrimSpace(line[from+length:])
	}
	return "", line
}

// nextPair reads key=value, key="a value" or, with an empty key, a bare word.
func nextPair(text string) (key, value, rest string) {
	if end := wordEnd(text, '='); end > 0 && end < len(text) && text[end] == '=' {
		key = text[strings.LastIndexByte(text[:end], '(')+1 : end]
		text = text[end+1:]
		if quoted, err := strconv.QuotedPrefix(text); err == nil {
			value, _ = strconv.Unquote(quoted)
			return key, value, strings.TrimLeft(text[len(quoted):], " \t,")
		}
	}
	end := wordEnd(text, ' ')
	value = text[:end]
	if _, arguments, _ := strings.Cut(value, "("); key != "" && strings.Contains(arguments, "=") {
		return "", "", arguments + text[end:] // the pairs of an object such as Usage(input_tokens=5)
	}
	if key != "" && !strings.Contains(value, "(") {
		value = strings.TrimRight(value, ",;.)")
	}
	return key, strings.Trim(value, ",'"), strings.TrimSpace(text[end:])
}

// wordEnd returns the length of text up to a space, a tab or stop.
func wordEnd(text string, stop byte) int {
	end := 0
	for end < len(text) && text[end] != ' ' && text[end] != '\t' && text[end] != stop {
		end++
	}
	return end
}

// levelPunctuation may stand around a level, as in "[INFO]" or "ERROR:".
const levelPunctuation = "[]:"

func isLevel(word string) bool {
	switch strings.ToUpper(strings.Trim(word, levelPunctuation)) {
	case "TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL":
		return true
	}
	return false
}
