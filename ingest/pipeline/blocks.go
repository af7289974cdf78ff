package pipeline

import (
	"hash/maphash"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	// Small files stay in memory, within a budget, so that their details outlive them.
	smallFile  = 1 << 20
	keepBudget = 32 << 20
	// A reader holds on to a few decoded blocks, or to its share of many where traces
	// are so interleaved that it would decode the same ones again and again.
	fewBlocks, manyBlocks = 6, 256
)

var hashSeed = maphash.MakeSeed()

// blocks is a model.Content: it knows how to get each block again.
type blocks struct {
	symbols *record.Symbols
	kept    atomic.Int64
	inputs  atomic.Bool // a block may hold the input of a step
	batches sync.Pool   // of detailers
	plain   sync.Pool   // the same, for replays, which need no details

	mu   sync.RWMutex
	list []block
}

type block struct {
	syntax reader.Syntax
	// Either its bytes, compressed, or where they are and their hash.
	packed []byte
	file   *file
	parts  []reader.Part
	hash   uint64
}

func (bs *blocks) shouldKeep(input Input) bool {
	return bs != nil && input.Size <= smallFile && bs.kept.Add(input.Size) <= keepBudget
}

var packBuffers = sync.Pool{New: func() any { return new([]byte) }}

func newBlock(j *job) block {
	// A small file that is followed may grow large.
	if f := j.file; f.onDisk && (!f.keep || j.offset > smallFile || j.parts != nil) {
		b := block{file: f, parts: j.parts, hash: maphash.Bytes(hashSeed, j.data)}
		if b.parts == nil {
			b.parts = []reader.Part{{Offset: j.offset, Length: int64(len(j.data))}}
		}
		return b
	}
	buffer, _ := packBuffers.Get().(*[]byte)
	defer packBuffers.Put(buffer)
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], j.data)
	return block{packed: slices.Clone(*buffer)}
}

func (bs *blocks) add(b block, mayHoldInputs bool) {
	if bs != nil {
		if mayHoldInputs {
			bs.inputs.Store(true)
		}
		bs.mu.Lock()
		defer bs.mu.Unlock()
		bs.list = append(bs.list, b)
	}
}

func (bs *blocks) get(number uint32) block {
	bs.mu.RLock()
	defer bs.mu.RUnlock()
	return bs.list[number-1]
}

func (b block) bytes(buffer []byte) ([]byte, error) {
	if b.packed != nil {
		return s2.Decode(buffer[:cap(buffer)], b.packed)
	}
	source, err := os.Open(*b.file.path.Load())
	if err != nil {
		return nil, record.ErrSourceChanged
	}
	defer source.Close()
	if buffer, err = assemble(buffer, source, b.parts); err != nil || maphash.Bytes(hashSeed, buffer) != b.hash {
		return nil, record.ErrSourceChanged
	}
	return buffer, nil
}

// NewReader implements model.Content.
func (bs *blocks) NewReader(unwanted record.Unwanted) record.ContentReader {
	return &blockReader{blocks: bs, unwanted: unwanted, decoded: map[uint32]bool{}}
}

// MayHoldInputs implements model.Content.
func (bs *blocks) MayHoldInputs() bool { return bs.inputs.Load() }

type blockReader struct {
	blocks   *blocks
	unwanted record.Unwanted
	cache    []*cachedBlock // the one used last comes first
	furthest uint32         // the highest number of a block so far
	decoded  map[uint32]bool
	decodes  int
}

type cachedBlock struct {
	number  uint32
	decoded reader.Decoded
	err     error
}

// detailer is what decoding a block again needs, kept for the next time.
type detailer struct {
	batch  *reader.Batch
	buffer []byte
	drafts []reader.Draft
}

// Read implements model.ContentReader.
func (r *blockReader) Read(number, index uint32) (record.Detail, error) {
	i := slices.IndexFunc(r.cache, func(c *cachedBlock) bool { return c.number == number })
	if i < 0 {
		if r.needsRoomFor(number) {
			r.cache = append(r.cache, new(cachedBlock))
		}
		i, r.furthest = len(r.cache)-1, max(r.furthest, number)
		r.decoded[number], r.decodes = true, r.decodes+1
		decoded, err := r.decode(number, r.cache[i].decoded)
		*r.cache[i] = cachedBlock{number, decoded, err}
	}
	found := r.cache[i]
	copy(r.cache[1:i+1], r.cache)
	r.cache[0] = found
	if int(index) >= len(found.decoded.Details) {
		return record.Detail{}, found.err
	}
	return found.decoded.Details[index], nil
}

func (r *blockReader) needsRoomFor(number uint32) bool {
	if len(r.cache) < fewBlocks {
		// A reader that only goes forward has no use for the blocks behind it.
		return len(r.cache) == 0 || number < r.furthest
	}
	return r.decoded[number] && r.decodes > 3*len(r.decoded) && len(r.cache) < max(manyBlocks/parallel.Cores(), 4*fewBlocks)
}

func (r *blockReader) decode(number uint32, spare reader.Decoded) (reader.Decoded, error) {
	bs := r.blocks
	d, ok := bs.batches.Get().(*detailer)
	if !ok {
		d = &detailer{batch: reader.NewBatch(bs.symbols, true)}
		d.batch.DetailsOnly, d.batch.IDs.Repeats = true, true
	}
	defer bs.batches.Put(d)
	d.batch.Unwanted = r.unwanted
	defer func() { r.unwanted = d.batch.Unwanted }()
	return d.decode(bs.get(number), spare)
}

// decode returns all but the drafts of a block, in the memory of spare.
func (d *detailer) decode(b block, spare reader.Decoded) (decoded reader.Decoded, err error) {
	if d.buffer, err = b.bytes(d.buffer); err != nil {
		return decoded, err
	}
	spare.Drafts = d.drafts
	decoded, _ = d.batch.Decode(b.syntax, d.buffer, spare)
	d.drafts, decoded.Drafts = decoded.Drafts, nil
	return decoded, nil
}
