package pipeline

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxRecycledBuffer keeps the buffer of one huge record from staying in memory.
const maxRecycledBuffer = 8 * blockSize

// job is a block on its way to the store, or else an action for the writer.
type job struct {
	action func(*writer)

	// The stream sets these.
	file     *file
	data     []byte
	offset   int64 // of data in the file
	progress int64 // bytes of the source that it accounts for
	// A piece of a large record has this in place of an offset.
	piece reader.Piece

	// A decoder sets these, and then sends on ready.
	syntax     reader.Syntax // the one that data was decoded in
	nextSyntax reader.Syntax // the one that holds after it
	decoded    reader.Decoded
	symbols    *record.Symbols // those of its drafts
	lines      int
	stored     storedBlock
	ready      chan struct{}
}

func jobWithBuffer(data []byte) *job { return &job{data: data, ready: make(chan struct{}, 1)} }

// newJob returns a job with an empty buffer of at least blockSize.
func (s *Session) newJob() *job {
	select {
	case j := <-s.spareJobs:
		return j
	default:
		return jobWithBuffer(make([]byte, 0, blockSize))
	}
}

// recycle keeps the memory of a finished job for newJob.
func (s *Session) recycle(j *job) {
	if cap(j.data) < blockSize || cap(j.data) > maxRecycledBuffer {
		return
	}
	*j = job{data: j.data[:0], ready: j.ready, decoded: j.decoded}
	select {
	case s.spareJobs <- j:
	default:
	}
}

// runDecoder decodes jobs until there are no more.
func (s *Session) runDecoder() {
	var batch *reader.Batch
	for j := range s.toDecoders {
		s.guard(func() {
			if symbols := s.symbols.Load(); batch == nil || batch.Symbols() != symbols {
				batch = s.newBatch(symbols)
			}
			j.decodeAs(batch, j.file.currentSyntax(), s.options.Search)
			if j.piece.Parts == nil {
				j.lines = countLines(j.data)
			}
			if s.options.Details {
				j.stored = s.newStoredBlock(j)
			}
		})
		j.ready <- struct{}{}
	}
}

func (s *Session) newBatch(symbols *record.Symbols) *reader.Batch {
	batch := reader.NewBatch(symbols, false)
	batch.NotesSections = s.options.Details
	batch.NoToolTitles = s.options.NoToolTitles
	return batch
}

// decodeAs decodes the job's bytes, and searches them if they may hold a phrase. The search may be nil.
func (j *job) decodeAs(batch *reader.Batch, syntax reader.Syntax, search *record.Search) {
	batch.Piece = j.piece
	if search != nil && search.MayBeIn(bytestring.View(j.data)) {
		j.decoded, j.nextSyntax = batch.Search(search, syntax, j.data, j.decoded)
	} else {
		j.decoded, j.nextSyntax = batch.Decode(syntax, j.data, j.decoded)
	}
	j.syntax = syntax
	j.symbols = batch.Symbols()
}
