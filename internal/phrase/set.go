package phrase

import (
	"regexp"
	"slices"
	"sync"
)

// Set is phrases of which any one will do. The empty set is in no text.
type Set []*Phrase

// NewSet prepares to search for texts. It leaves out those with nothing to search for.
func NewSet(texts ...string) (set Set) {
	for _, text := range texts {
		if p := New(text); !p.IsEmpty() {
			set = append(set, p)
		}
	}
	return set
}

// quantity matches a text that ends in a number and its unit, and sets the unit's plural s aside.
var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*\d)[ -](\pL{2,}?)s?$`)
})

// Spellings is a text and the other ways to write it if it ends in a quantity, so that
// "14 days" and "14-day" find each other.
func Spellings(text string) Set {
	parts := quantity().FindStringSubmatch(string(New(text).normal))
	if parts == nil {
		return NewSet(text)
	}
	number, unit := parts[1], parts[2]
	return NewSet(number+" "+unit+"s", number+" "+unit, number+"-"+unit)
}

// In reports whether text holds one of the phrases.
func (s Set) In(text string) bool {
	return slices.ContainsFunc(s, func(p *Phrase) bool { return p.In(text) })
}

// InWithWholeNumbers is In, but does not find "4 days" in "14 days".
func (s Set) InWithWholeNumbers(text string) bool {
	return slices.ContainsFunc(s, func(p *Phrase) bool { return p.InWithWholeNumbers(text) })
}

// Excerpt is that of the first phrase that a text has.
func (s Set) Excerpt(text string, around int) (Excerpt, bool) {
	for _, p := range s {
		if excerpt, found := p.Excerpt(text, around); found {
			return excerpt, true
		}
	}
	return Excerpt{}, false
}

// Place is the part text[Start:End] of a text.
type Place struct{ Start, End int }

// Places returns every place where a text has one of the phrases. They may overlap.
func (s Set) Places(text string) (places []Place) {
	for _, p := range s {
		for start, end := range p.places(text) {
			places = append(places, Place{start, end})
		}
	}
	return places
}
