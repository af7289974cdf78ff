// Package field is the one table of attribute keys in every dialect: what each
// key means, and who may see its value.
package field

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Type is the kind of an attribute's value.
type Type uint8

// The types of value.
const (
	Text Type = iota
	Number
	Bool
	JSON  // a list or an object
	Piece // streamed text, which continues the piece before it under the same key
)

// Field is a row of the table.
type Field struct {
	Meaning Meaning
	// Rank settles which of several keys with one meaning wins: the lowest, from 1.
	Rank uint8
	Rule Rule
	// Measure is set if the Meaning is Measured.
	Measure Measure
	// Unit is what one of a duration stands for. Zero means that the key does not say.
	Unit time.Duration
}

var byKey = sync.OnceValue(func() map[string]Field {
	fields := make(map[string]Field, 768)
	var ranks [Meanings]uint8
	for _, row := range slices.Concat(table, slices.Concat(dialects...)) {
		for key := range strings.FieldsSeq(row.keys) {
			ranks[row.meaning]++
			fields[normal(key)] = Field{Meaning: row.meaning, Rank: ranks[row.meaning], Rule: row.rule, Unit: row.unit}
		}
	}
	for measure := range MeasureCount {
		var rank uint8
		for _, spelling := range measure.Row().spellings {
			for key := range strings.FieldsSeq(spelling.keys) {
				rank++
				fields[normal(key)] = Field{Meaning: Measured, Measure: measure, Rank: rank, Unit: spelling.unit}
			}
		}
	}
	return fields
})

// Lookup returns the meaning of a key, whatever its case, separators or list
// indexes, and also inside a wrapper such as "attributes." or "usage.".
func Lookup(key string) Field {
	if f, ok := byKey()[key]; ok {
		return f
	}
	key = normal(key)
	if f := unwrapped(key); f != (Field{}) {
		return f
	}
	// An item of a list of content is content, apart from what only labels it.
	list, _, indexed := strings.Cut(key+".", ".n.")
	if indexed && !itemLabels[key[strings.LastIndexByte(key, '.')+1:]] {
		if f := unwrapped(list); f.Meaning.IsContent() {
			return Field{Meaning: f.Meaning, Rank: f.Rank}
		}
	}
	return Field{}
}

var itemLabels = set(`role type id tool_call_id score`)

func unwrapped(key string) Field {
	fields := byKey()
	for wrapped := false; ; wrapped = true {
		if f, ok := fields[key]; ok && (!wrapped || !f.Meaning.IsEnvelope() || keepsEnvelope(f.Meaning)) {
			return f
		}
		head, rest, found := strings.Cut(key, ".")
		if !found || !wrappers[head] {
			return prefixedCount(key)
		}
		key = rest
	}
}

func prefixedCount(key string) Field {
	for _, prefix := range countPrefixes {
		if rest, ok := strings.CutPrefix(key, prefix); ok && byKey()[rest].Meaning.IsCount() {
			return byKey()[rest]
		}
	}
	return Field{}
}

// keepsEnvelope reports whether a key can mean nothing else inside a wrapper,
// unlike "name" or "type".
func keepsEnvelope(m Meaning) bool {
	return m == TraceID || m == SpanID || m == ParentID || m == RequestID || m == Duration
}

// normal spells a key in lower snake case, with "n" for each list index.
func normal(key string) string {
	if !strings.ContainsFunc(key, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && r != '.' }) {
		return key
	}
	var out strings.Builder
	for i, part := range strings.Split(strings.TrimSpace(key), ".") {
		if i > 0 {
			out.WriteByte('.')
		}
		if IsIndex(part) {
			part = "n"
		}
		out.WriteString(strings.Join(words(part), "_"))
	}
	return out.String()
}

// words splits a key at punctuation and at camelCase humps, in lower case.
func words(key string) []string {
	var list []string
	start, previous := -1, ' '
	for i, r := range key + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			list, start = append(list, strings.ToLower(key[start:i])), -1
		}
		if inWord && start < 0 {
			start = i
		}
		previous = r
	}
	return list
}

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}
