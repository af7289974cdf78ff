package phrase

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Sieve tells from a file's bytes that no value in them can have a phrase. It is the words
// of the phrase, the quickest to look for first, since a file may spell all else otherwise
// than its values do: numbers in binary, quotes doubled, JSON with other spacing.
type Sieve []*clue

// word matches letters that are all within ASCII or all outside it. A word of both could need
// one escape undone and another left.
var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[a-z]{4,}|[^\PL[:ascii:]]+`)
})

// escapedSpace matches the likes of \n. A value may have one where its file has two texts.
var escapedSpace = regexp.MustCompile(`\\+[nrtNRT]`)

// Sieve leaves out the words that could be hex, and those that lie within madeUp, the words
// that a value may have although its file does not.
func (p *Phrase) Sieve(madeUp string) Sieve {
	var sieve Sieve
	spaced := New(escapedSpace.ReplaceAllString(p.text, " "))
	for _, letters := range word().FindAll(spaced.normal, -1) {
		couldBeHex := len(bytes.Trim(letters, "abcdef")) == 0
		if c := clueOf(letters); c != nil && !couldBeHex && !strings.Contains(madeUp, string(letters)) {
			sieve = append(sieve, c)
		}
	}
	slices.SortStableFunc(sieve, func(a, b *clue) int { return a.commonness - b.commonness })
	return sieve
}

// Passes is false only of bytes in which no value can have the phrase.
func (s Sieve) Passes(raw string) bool {
	from := 0
	for _, c := range s {
		// Where the phrase is, its words stand together, so look near the last one first.
		at := c.next(raw, from, len(raw))
		if at < 0 {
			at = c.next(raw, 0, from)
		}
		if at < 0 {
			return false
		}
		from = max(at-passageReach, 0)
	}
	return true
}
