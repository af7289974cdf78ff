package reader

import "github.com/tracewalk/tracewalk/model/record"

// Search is Decode, and also sets the Hits of its result. The drafts are the same. Of the
// details it keeps only the values that bear on the search, so they are of no other use.
func (b *Batch) Search(search *record.Search, syntax Syntax, block []byte, spare Decoded) (Decoded, Syntax) {
	wasDetailed := b.detailed
	b.detailed = true
	b.search = search
	decoded, next := b.Decode(syntax, block, spare)
	b.detailed = wasDetailed
	b.search = nil

	decoded.Hits = make([]record.Hit, 0, len(decoded.Details)*len(search.Phrases))
	for _, detail := range decoded.Details {
		decoded.Hits = search.AppendHits(decoded.Hits, detail)
	}
	return decoded, next
}

// bearsOnSearch reports whether a value could change the draft's hits. Once its content has every
// phrase, more content cannot.
func (s *Builder) bearsOnSearch(key string, value Value) bool {
	if s.hasPhrasesInContent && s.Key(key).Meaning.IsContent() {
		return false
	}
	phrases := s.batch.search.Phrases
	found := 0
	for _, sought := range phrases {
		if sought.In(value.Text) {
			found++
		}
	}
	if found == len(phrases) && s.Key(key).Meaning.IsContent() {
		s.hasPhrasesInContent = true
	}
	return found > 0
}

// SearchOnlyOf returns the search under way, if the value under a key is content that is wanted
// for nothing else. A decoder may then give just passages of it. Otherwise it returns nil.
func (b *Batch) SearchOnlyOf(key *Key) *record.Search {
	if b.search == nil || !key.Meaning.IsContent() || key.IsRead() {
		return nil
	}
	return b.search
}
