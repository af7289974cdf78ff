package model

import (
	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/model/record"
)

// The measures of all spans lie in one array of words. A span that has any takes one word
// with a bit for each measure that it has, and then a word for the amount of each.

// measuresIndex is the index of a span's first word. The word at 0 has no bits set, and so
// stands for no measures.
type measuresIndex uint32

// measureWords is one version of that array.
type measureWords = chunked.Version[measuresIndex, uint32]

// addMeasures appends the measures of a span, which has at least one.
func addMeasures(words *chunked.Versioned[measuresIndex, uint32], measures *record.Measures) measuresIndex {
	known := measures.Known()
	first, word := words.Add()
	*word = uint32(known)
	for measure := range known.All() {
		_, word = words.Add()
		*word = uint32(measures[measure])
	}
	return first
}

func readMeasures(words measureWords, first measuresIndex) record.Measures {
	var measures record.Measures
	next := first + 1
	for measure := range record.MeasureSet(*words.At(first)).All() {
		measures[measure] = record.Amount(*words.At(next))
		next++
	}
	return measures
}
