package pipeline

import (
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/record"
)

// A blockReader usually caches a few blocks. Where traces are so interleaved that it
// decodes the same blocks again and again, its cache grows to its share of manyBlocks.
const (
	fewBlocks     = 6
	manyBlocks    = 256 // for all cores together
	smallestShare = 4 * fewBlocks
	// tooManyDecodes is how often the average block must have been decoded for the cache to grow.
	tooManyDecodes = 3
)

// blockReader is a record.ContentReader. It decodes whole blocks, and caches the latest.
type blockReader struct {
	store    *blockStore
	unwanted record.Unwanted
	cache    []*cachedBlock // the one used last comes first
	raw      []byte         // the bytes of the block that was tested last
	rawOf    uint32         // that block's number, until it is decoded

	highestBlock uint32
	everDecoded  map[uint32]bool
	decodes      int
}

type cachedBlock struct {
	number  uint32
	decoded reader.Decoded
	err     error
}

// Read implements record.ContentReader.
func (r *blockReader) Read(number, index uint32) (record.Detail, error) {
	block := r.block(number)
	if int(index) >= len(block.decoded.Details) {
		return record.Detail{}, block.err
	}
	return block.decoded.Details[index], nil
}

// block returns a decoded block, and moves it to the front of the cache.
func (r *blockReader) block(number uint32) *cachedBlock {
	i := slices.IndexFunc(r.cache, func(c *cachedBlock) bool { return c.number == number })
	if i < 0 {
		if r.shouldGrowFor(number) {
			r.cache = append(r.cache, new(cachedBlock))
		}
		i = len(r.cache) - 1
		r.decodeInto(r.cache[i], number)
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
	thrashing := r.everDecoded[number] && r.decodes > tooManyDecodes*len(r.everDecoded)
	return thrashing && len(r.cache) < max(manyBlocks/parallel.Cores(), smallestShare)
}

// decodeInto replaces a cached block with another, and reuses its memory.
func (r *blockReader) decodeInto(slot *cachedBlock, number uint32) {
	r.highestBlock = max(r.highestBlock, number)
	r.everDecoded[number] = true
	r.decodes++

	decoder, ok := r.store.detailDecoders.Get().(*blockDecoder)
	if !ok {
		decoder = r.store.newDecoder(true)
	}
	defer r.store.detailDecoders.Put(decoder)
	decoder.batch.Unwanted = r.unwanted
	slot.number = number
	block := r.store.get(number)
	if r.rawOf == number {
		r.rawOf = 0
		slot.decoded, slot.err = decoder.decodeBytes(block.syntax, r.raw, slot.decoded), nil
	} else {
		slot.decoded, slot.err = decoder.decode(block, slot.decoded)
	}
	r.unwanted = decoder.batch.Unwanted // the batch clears it if the input turns out to need everything
}
