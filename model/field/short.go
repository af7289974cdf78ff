package field

import (
	"maps"
	"slices"
	"strings"
)

// short lists the keys of a flat record that are an id only if their value looks like
// one. A "trace" may be a stack trace, and a "span" a name or a piece of text.
var short = map[string]Meaning{"trace": TraceID, "span": SpanID, "step_id": SpanID, "stepId": SpanID}

// ShortKeys returns the keys that ShortID knows.
func ShortKeys() []string { return slices.Sorted(maps.Keys(short)) }

// ShortID returns the id that a key and its value are, if the record names no better.
func ShortID(key, value string) Meaning {
	m := short[key]
	switch {
	case m == None || value == "" || !IsWord(value) || isIP(value):
		return None
	case TraitsOf(key).id:
		return m
	case m == SpanID && len(value) > longestPlainNumber && isNumber(value):
		return None // it may be a telephone number that was found in a text
	case len(value) == 1 || strings.ContainsAny(value, "0123456789") || strings.Trim(value, "abcdef") == "":
		return m
	}
	return None
}
