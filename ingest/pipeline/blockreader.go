package pipeline

import (
	"slices"
	"sort"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/record"
)

// A blockReader usually caches a few blocks. Where traces are so interleaved that it
// fetches the same blocks again and again, its cache grows to its share of manyBlocks.
const (
	fewBlocks     = 6
	manyBlocks    = 256 // for all cores together
	smallestShare = 4 * fewBlocks
	// tooManyFetches is how often the average block must have been fetched for the cache to grow.
	tooManyFetches = 3
)

// blockReader is a record.ContentReader. It caches the latest blocks, and decodes each section of
// one when it is first asked for.
type blockReader struct {
	store    *blockStore
	unwanted record.Unwanted
	cache    []*cachedBlock          // the one used last comes first
	hits     map[uint32][]record.Hit // of the blocks that were searched

	highestBlock uint32
	everFetched  map[uint32]bool
	fetches      int
}

type cachedBlock struct {
	number uint32
	syntax reader.Syntax
	data   []byte
	err    error // why there is no data

	sections  []reader.Section
	details   []record.Detail // for each draft
	isDecoded []bool          // for each draft
	decoded   reader.Decoded  // the latest section, and the memory of the details' lists
}

// Read implements record.ContentReader.
func (r *blockReader) Read(number, index uint32) (record.Detail, error) {
	block := r.block(number)
	if block.err != nil || int(index) >= len(block.details) {
		return record.Detail{}, block.err
	}
	if !block.isDecoded[index] {
		r.decodeSectionOf(block, index)
	}
	return block.details[index], nil
}

// block returns a block, and moves it to the front of the cache.
func (r *blockReader) block(number uint32) *cachedBlock {
	i := slices.IndexFunc(r.cache, func(c *cachedBlock) bool { return c.number == number })
	if i < 0 {
		if r.shouldGrowFor(number) {
			r.cache = append(r.cache, new(cachedBlock))
		}
		i = len(r.cache) - 1
		r.fetchInto(r.cache[i], number)
	}
	found := r.cache[i]
	copy(r.cache[1:i+1], r.cache)
	r.cache[0] = found
	return found
}

// shouldGrowFor reports whether a block should be added to the cache, rather than replace
// the one that was used longest ago.
func (r *blockReader) shouldGrowFor(number uint32) bool {
	if len(r.cache) < fewBlocks {
		// A reader that only goes forward has no use for the blocks behind it.
		return len(r.cache) == 0 || number < r.highestBlock
	}
	thrashing := r.everFetched[number] && r.fetches > tooManyFetches*len(r.everFetched)
	return thrashing && len(r.cache) < max(manyBlocks/parallel.Cores(), smallestShare)
}

// fetchInto replaces a cached block with another, and reuses its memory.
func (r *blockReader) fetchInto(slot *cachedBlock, number uint32) {
	r.highestBlock = max(r.highestBlock, number)
	r.everFetched[number] = true
	r.fetches++

	stored := r.store.get(number)
	slot.number = number
	slot.syntax = stored.syntax
	slot.data, slot.err = stored.bytes(slot.data)
	if slot.err != nil {
		return
	}
	slot.sections = reader.AppendSections(slot.sections[:0], stored.syntax, slot.data, stored.sections)
	slot.details = append(slot.details[:0], make([]record.Detail, stored.drafts)...)
	slot.isDecoded = append(slot.isDecoded[:0], make([]bool, stored.drafts)...)
	slot.decoded.Release()
}

// endOfSection returns where the section with an index ends.
func (b *cachedBlock) endOfSection(i int) reader.Section {
	if i+1 < len(b.sections) {
		return b.sections[i+1]
	}
	return reader.Section{Offset: uint32(len(b.data)), FirstDraft: uint32(len(b.details))}
}

// decodeSectionOf decodes the section that has the draft with an index.
func (r *blockReader) decodeSectionOf(block *cachedBlock, index uint32) {
	next := sort.Search(len(block.sections), func(i int) bool { return block.sections[i].FirstDraft > index })
	start := block.sections[next-1]
	end := block.endOfSection(next - 1)

	decoder := r.store.takeDetailDecoder(r.unwanted)
	defer r.store.detailDecoders.Put(decoder)
	block.decoded.Drafts = decoder.drafts
	block.decoded, _ = decoder.batch.DecodeMore(block.syntax, block.data[start.Offset:end.Offset], block.decoded)
	decoder.drafts = block.decoded.Drafts
	block.decoded.Drafts = nil
	r.unwanted = decoder.batch.Unwanted // the batch clears it if the input turns out to need everything

	copy(block.details[start.FirstDraft:end.FirstDraft], block.decoded.Details)
	for i := start.FirstDraft; i < end.FirstDraft; i++ {
		block.isDecoded[i] = true
	}
}
