// Package field is the one table of attribute keys in every dialect: what each key means,
// and who may see its value.
//
//	table.go     the standard keys and the plain spellings of each Meaning
//	dialects.go  the keys of one library or tool
//	measures.go  the counts, lengths of time and billing facts that only some spans have
//	billing.go   more keys of a cost, and what the billing facts share
//	words.go     what producers write for a kind, a finish reason or a status
//	privacy.go   who may see a value
package field

import (
	"slices"
	"strings"
	"sync"
	"time"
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

// Field is what a key means.
type Field struct {
	Meaning Meaning
	// Rank settles which of several keys with one meaning wins: the lowest, from 1.
	Rank     uint8
	Handling Handling
	// Measure is set if the Meaning is Measured.
	Measure Measure
	// Unit is the unit of a duration or a time. Zero means that the key does not say.
	Unit time.Duration
	// YesWord is set for a key that says yes or no. It is the word that yes gives the Measure.
	YesWord string
	// PerDollar is how many of a cost's units make a dollar. Zero means that it is in dollars.
	PerDollar float64
}

var byKey = sync.OnceValue(func() map[string]Field {
	fields := make(map[string]Field, 1024)
	var ranks [Meanings]uint8
	for _, row := range slices.Concat(table, slices.Concat(dialects...)) {
		for key := range strings.FieldsSeq(row.keys) {
			ranks[row.meaning]++
			fields[normalKey(key)] = Field{Meaning: row.meaning, Rank: ranks[row.meaning], Handling: row.handling, Unit: row.unit}
		}
	}
	for _, spelling := range costSpellings {
		for key := range strings.FieldsSeq(spelling.keys) {
			ranks[Cost]++
			fields[key] = Field{Meaning: Cost, Rank: ranks[Cost], PerDollar: spelling.perDollar}
		}
	}
	for measure := range MeasureCount {
		var rank uint8
		for _, spelling := range measure.Row().spellings {
			for key := range strings.FieldsSeq(spelling.keys) {
				rank++
				fields[normalKey(key)] = Field{Meaning: Measured, Measure: measure, Rank: rank, Unit: spelling.unit, YesWord: spelling.word}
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
	key = normalKey(key)
	if f := lookupUnwrapped(key); f != (Field{}) {
		return f
	}
	if f := lookupUnderProvider(key); f != (Field{}) {
		return f
	}
	// An item of a list of content is content, apart from what only labels it.
	list, _, indexed := strings.Cut(key+".", ".n.")
	if indexed && !itemLabels[key[strings.LastIndexByte(key, '.')+1:]] {
		if f := lookupUnwrapped(list); f.Meaning.IsContent() {
			return Field{Meaning: f.Meaning, Rank: f.Rank}
		}
	}
	return Field{}
}

// IsWrapper reports whether the members of an object under this key mean what they would outside.
func IsWrapper(key string) bool { return wrappers[normalKey(key)] }

// itemLabels are the keys that describe an item of content without being content.
var itemLabels = set(`role type id tool_call_id score`)

// lookupUnwrapped looks up a normal key, and then what is left of it as each wrapper is taken off.
func lookupUnwrapped(key string) Field {
	fields := byKey()
	if f, ok := fields[key]; ok {
		return f
	}
	for {
		wrapper, inner, isDotted := strings.Cut(key, ".")
		if !isDotted || !wrappers[wrapper] {
			return lookupPrefixedCount(key)
		}
		key = inner
		if f, ok := fields[key]; ok && holdsInsideWrapper(f.Meaning) {
			return f
		}
	}
}

// lookupUnderProvider looks up a key such as "llm.openai.usage", whatever provider it names.
func lookupUnderProvider(key string) Field {
	rest, isLLM := strings.CutPrefix(key, "llm.")
	_, member, _ := strings.Cut(rest, ".")
	switch object, _, isDotted := strings.Cut(member, "."); {
	case !isLLM:
		return Field{}
	case isDotted && (object == "usage" || object == "usage_metadata"):
		return lookupUnwrapped(member)
	}
	return byKey()["llm.provider."+member]
}

func lookupPrefixedCount(key string) Field {
	for _, prefix := range countPrefixes {
		if rest, ok := strings.CutPrefix(key, prefix); ok && byKey()[rest].Meaning.IsCount() {
			return byKey()[rest]
		}
	}
	return Field{}
}

// holdsInsideWrapper reports whether a key keeps this meaning inside a wrapper. A key
// such as "name" or "type" does not, as it may be about anything there.
func holdsInsideWrapper(m Meaning) bool {
	switch m {
	case TraceID, SpanID, ParentID, RequestID, Duration:
		return true
	}
	return !m.IsEnvelope()
}
