package record

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/field"
)

// Hit says where some details have a phrase. Of several, the greatest counts.
type Hit uint8

// The places of a phrase.
const (
	NoHit      Hit = iota
	HiddenHit      // only in values that the screen leaves out by default
	ContentHit     // the same, but under a key that means content, whose value a later record only adds to
	ShownHit
	// UnknownHit is that of a record with a piece of streamed text, which must first be
	// joined to the pieces of its span's other records.
	UnknownHit
)

// Find looks for a phrase in every value, and in the names of events.
func (d Detail) Find(sought *phrase.Phrase) Hit {
	best := findInValues(d.Attributes, sought)
	for _, event := range d.Events {
		if best >= ShownHit {
			break
		}
		if sought.In(event.Name) {
			return ShownHit
		}
		best = max(best, findInValues(event.Attributes, sought))
	}
	return best
}

func findInValues(attributes []Attribute, sought *phrase.Phrase) Hit {
	best := NoHit
	for _, a := range attributes {
		switch {
		case a.Type == field.Piece:
			return UnknownHit
		case !sought.In(a.Value):
			// It changes nothing.
		case field.Lookup(a.Key).Meaning.IsContent():
			best = ContentHit
		case a.IsHidden():
			best = max(best, HiddenHit)
		default:
			return ShownHit
		}
	}
	return best
}

// madeUpWords are the words that a format may put in a span's details although its file
// does not spell them: the names of its events, and the JSON around a message.
const madeUpWords = "interrupted retry link " + PromptEvent + " " + SummaryEvent + " " + LimitEvent + " " + LimitResetKey +
	" true false null role content user assistant thinking reasoning type text trace"

// Search is some phrases to look for in details. It never changes.
type Search struct {
	Phrases phrase.Set
	Sieves  []phrase.Sieve // one for each phrase
}

// NewSearch returns a search for phrases.
func NewSearch(phrases ...*phrase.Phrase) *Search {
	s := &Search{Phrases: phrases}
	for _, p := range phrases {
		s.Sieves = append(s.Sieves, p.Sieve(madeUpWords))
	}
	return s
}

// Same reports whether two searches were made of the very same phrases. S may be nil.
func (s *Search) Same(other *Search) bool { return s != nil && slices.Equal(s.Phrases, other.Phrases) }

// MayBeIn is false only of bytes of an input that spell none of the phrases.
func (s *Search) MayBeIn(raw string) bool {
	return slices.ContainsFunc(s.Sieves, func(sieve phrase.Sieve) bool { return sieve.Passes(raw) })
}

// AppendHits appends a Hit for each phrase.
func (s *Search) AppendHits(hits []Hit, detail Detail) []Hit {
	for _, p := range s.Phrases {
		hits = append(hits, detail.Find(p))
	}
	return hits
}

// Searcher is a ContentReader that can search a record for less than it costs to read it.
type Searcher interface {
	// Search returns a record's Hit for each phrase, or none if it has no phrase. The caller
	// must not change them, and must give the same search each time.
	Search(search *Search, block, index uint32) ([]Hit, error)
}
