package pipeline

import (
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/record"
)

// Search implements record.Searcher.
func (r *blockReader) Search(search *record.Search, number, index uint32) ([]record.Hit, error) {
	hits, isSearched := r.hits[number]
	if !isSearched {
		var err error
		hits, err = r.hitsOf(search, number)
		if err != nil {
			return nil, err
		}
		r.hits[number] = hits
	}
	if hits == nil {
		return nil, nil
	}
	return hits[int(index)*len(search.Phrases):][:len(search.Phrases)], nil
}

// hitsOf returns the hits of all the drafts of a block, or nil if it has none. Unless the load
// has found them, it decodes the sections whose bytes may hold a phrase.
func (r *blockReader) hitsOf(search *record.Search, number uint32) (hits []record.Hit, err error) {
	stored := r.store.get(number)
	if stored.search.Same(search) {
		return stored.hits, nil
	}
	block := r.block(number)
	if block.err != nil {
		return nil, block.err
	}
	decoder := r.store.takeDetailDecoder(record.Unwanted{})
	defer r.store.detailDecoders.Put(decoder)
	for i, start := range block.sections {
		end := block.endOfSection(i)
		data := block.data[start.Offset:end.Offset]
		if !stored.hasUnspelledText && !search.MayBeIn(bytestring.View(data)) {
			continue
		}
		if hits == nil {
			hits = make([]record.Hit, stored.drafts*len(search.Phrases))
		}
		decoder.searched, _ = decoder.batch.Search(search, block.syntax, data, decoder.searched)
		copy(hits[int(start.FirstDraft)*len(search.Phrases):int(end.FirstDraft)*len(search.Phrases)], decoder.searched.Hits)
	}
	return hits, nil
}
