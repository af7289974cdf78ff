package phrase

import (
	"bytes"
	"slices"
	"strings"
)

// Sieve returns a test that is false only of a file's bytes in which no value can have the
// phrase. It looks for one word of the phrase, since a file may spell all else otherwise
// than its values do: numbers in binary, quotes doubled, JSON with other spacing.
//
// It returns nil if the phrase has no word to go by. A word that could be hex is none, nor
// is one that lies within madeUp, the words that a value may have although its file does not.
func (p *Phrase) Sieve(madeUp string) func(raw string) bool {
	words := bytes.FieldsFunc(p.normal, func(r rune) bool { return r < 'a' || r > 'z' })
	words = slices.DeleteFunc(words, func(word []byte) bool {
		couldBeHex := len(bytes.Trim(word, "abcdef")) == 0
		return len(word) <= shortestClue || couldBeHex || strings.Contains(madeUp, string(word))
	})
	if len(words) == 0 {
		return nil
	}
	longest := slices.MaxFunc(words, func(a, b []byte) int { return len(a) - len(b) })
	return New(string(longest)).mayBeIn
}
