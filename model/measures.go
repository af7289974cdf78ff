package model

import (
	"math/bits"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// The measures of all spans lie in one array of words. A span that has any takes one word
// with a bit for each measure that it has, and then a word for the amount of each.

// measuresIndex is the index of a span's first word. The word at 0 has no bits set, and so
// stands for no measures.
type measuresIndex uint32

// This does not compile if the first word has too few bits for all the measures.
const _ = uint32(1<<field.MeasureCount - 1)

// addMeasures appends the measures of a span, which has at least one.
func addMeasures(words *chunked.Versioned[measuresIndex, uint32], measures *record.Measures) measuresIndex {
	first, present := words.Add()
	*present = measureBits(measures)
	for _, amount := range measures.All() {
		_, word := words.Add()
		*word = uint32(amount)
	}
	return first
}

// measureBits returns a word with a bit for each measure that is known.
func measureBits(measures *record.Measures) uint32 {
	var present uint32
	for measure := range measures.All() {
		present |= 1 << measure
	}
	return present
}

func readMeasures(words chunked.Version[measuresIndex, uint32], first measuresIndex) record.Measures {
	var measures record.Measures
	next := first + 1
	for present := *words.At(first); present != 0; present &= present - 1 {
		measures[bits.TrailingZeros32(present)] = record.Amount(*words.At(next))
		next++
	}
	return measures
}
