package pipeline

import (
	"cmp"
	"hash/maphash"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/spill"
	"github.com/tracewalk/tracewalk/model/record"
)

// Small files stay in memory, within a budget, so that their details can still be read
// after they are deleted or changed.
const (
	smallFile       = 1 << 20
	smallFileBudget = 32 << 20
)

// blockStore is a record.Content. It knows how to get each block again, so that the block
// can be decoded a second time when someone asks for the details of one of its spans.
type blockStore struct {
	symbols        *record.Symbols
	mayHoldInputs  atomic.Bool
	detailDecoders sync.Pool // of *blockDecoder, for blockReaders
	replayDecoders sync.Pool // the same, without details, for Update.Replay

	mu     sync.RWMutex
	blocks map[uint32]storedBlock // by number
}

// keepsInMemory reports whether the blocks of a file stay in memory, and if it is small,
// charges it to the budget.
func (s *Session) keepsInMemory(input Input) bool {
	isSmallFile := input.Path != "" && input.Size <= smallFile
	budget := min(smallFileBudget, s.options.Limits.Memory/contentShare)
	keepsCopies := s.options.Details && !s.options.AppendOnly
	return keepsCopies && isSmallFile && s.smallFileBytes.Add(input.Size) <= budget
}

// newBlockStore returns nil without Options.Details.
func (s *Session) newBlockStore() *blockStore {
	if !s.options.Details {
		return nil
	}
	return &blockStore{blocks: map[uint32]storedBlock{}}
}

// asContent returns a nil Content for a nil store.
func (s *blockStore) asContent() record.Content {
	if s == nil {
		return nil
	}
	return s
}

// takeOver fills a new store with those blocks of an old one whose numbers are keys of wanted.
func (s *blockStore) takeOver(old *blockStore, wanted map[uint32]uint32) {
	for number := range wanted {
		s.add(number, old.get(number), old.MayHoldInputs())
	}
}

func (s *blockStore) add(number uint32, block storedBlock, mayHoldInputs bool) {
	if mayHoldInputs {
		s.mayHoldInputs.Store(true)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks[number] = block
}

func (s *blockStore) get(number uint32) storedBlock {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.blocks[number]
}

// NewReader implements record.Content.
func (s *blockStore) NewReader(unwanted record.Unwanted) record.ContentReader {
	return &blockReader{store: s, unwanted: unwanted, everFetched: map[uint32]bool{}, hits: map[uint32][]record.Hit{}}
}

// MayHoldInputs implements record.Content.
func (s *blockStore) MayHoldInputs() bool { return s.mayHoldInputs.Load() }

// storedBlock is one of three things: the bytes of a block, a copy in the session's content,
// or where they are in their file.
type storedBlock struct {
	syntax   reader.Syntax
	sections []reader.Section // as they were noted
	drafts   int

	search           *record.Search // the one that the load made of it, or nil
	hits             []record.Hit   // of that search; see reader.Decoded
	hasUnspelledText bool

	compressed []byte
	copied     *spill.Piece

	file  *file
	parts []reader.Part
	hash  uint64 // of the bytes, to notice a file that has changed; 0 with Options.AppendOnly
}

var hashSeed = maphash.MakeSeed()

// newStoredBlock keeps what is needed to get the bytes of a job again.
func (s *Session) newStoredBlock(j *job) storedBlock {
	if !j.file.onDisk {
		return storedBlock{copied: s.content.Put(j.data)}
	}
	// A small file that is followed may grow large.
	stillSmall := j.file.keptInMemory && j.offset <= smallFile && j.piece.Parts == nil
	if stillSmall {
		return storedBlock{compressed: slices.Clone(s2.Encode(nil, j.data))}
	}
	parts := j.piece.Parts
	if parts == nil {
		parts = []reader.Part{{Offset: j.offset, Length: int64(len(j.data))}}
	}
	block := storedBlock{file: j.file, parts: parts}
	if !s.options.AppendOnly {
		block.hash = maphash.Bytes(hashSeed, j.data)
	}
	return block
}

// describe keeps how a job's bytes were decoded in the end.
func (b *storedBlock) describe(j *job, search *record.Search) {
	b.syntax = cmp.Or(j.decoded.Revised, j.syntax)
	b.drafts = len(j.decoded.Drafts)
	b.hasUnspelledText = j.decoded.HasUnspelledText
	b.hits = j.decoded.Hits
	if b.hits != nil || !b.hasUnspelledText { // or else it proves nothing that its bytes lack the phrases
		b.search = search
	}
	if j.nextSyntax == j.syntax { // or else some records depend on an earlier one, such as a header
		b.sections = append([]reader.Section(nil), j.decoded.Sections...)
	}
}

// bytes returns the block's bytes, in the memory of buffer if that is large enough.
func (b storedBlock) bytes(buffer []byte) ([]byte, error) {
	if b.copied != nil {
		return b.copied.Read(buffer)
	}
	if b.compressed != nil {
		return s2.Decode(buffer[:cap(buffer)], b.compressed)
	}
	source, err := os.Open(*b.file.currentPath.Load())
	if err != nil {
		return nil, record.ErrSourceChanged
	}
	defer source.Close()
	buffer, err = assemble(buffer, source, b.parts)
	if err != nil || b.hash != 0 && maphash.Bytes(hashSeed, buffer) != b.hash {
		return nil, record.ErrSourceChanged
	}
	return buffer, nil
}

// blockDecoder decodes stored blocks, and keeps its memory from one to the next.
type blockDecoder struct {
	batch *reader.Batch
	// These are memory to reuse.
	buffer   []byte
	drafts   []reader.Draft
	searched reader.Decoded
}

// takeDetailDecoder returns a decoder from detailDecoders, where the caller must put it back.
func (s *blockStore) takeDetailDecoder(unwanted record.Unwanted) *blockDecoder {
	decoder, ok := s.detailDecoders.Get().(*blockDecoder)
	if !ok {
		decoder = s.newDecoder(true)
	}
	decoder.batch.Unwanted = unwanted
	return decoder
}

func (s *blockStore) newDecoder(detailed bool) *blockDecoder {
	batch := reader.NewBatch(s.symbols, detailed)
	batch.DetailsOnly = detailed
	batch.IDs.Repeats = true
	return &blockDecoder{batch: batch}
}
