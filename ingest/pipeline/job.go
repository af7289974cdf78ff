package pipeline

import (
	"bytes"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// job is a block on its way to the store, or else something for the writer to do.
type job struct {
	do func(*writer)

	file     *file
	data     []byte
	offset   int64
	progress int64 // bytes of the source that it accounts for
	// A piece of a large record has these in place of an offset.
	parts        []reader.Part
	lineInRecord int

	ready        chan struct{} // gets a value when the rest is set
	syntax, next reader.Syntax
	decoded      reader.Decoded
	lines        int
	stored       block
}

func (s *Session) newJob() *job {
	select {
	case j := <-s.spare:
		return j
	default:
		return &job{data: make([]byte, 0, blockSize), ready: make(chan struct{}, 1)}
	}
}

func (s *Session) recycle(j *job) {
	if cap(j.data) > 8*blockSize || cap(j.data) < blockSize {
		return
	}
	*j = job{data: j.data[:0], ready: j.ready, decoded: j.decoded}
	select {
	case s.spare <- j:
	default:
	}
}

func (s *Session) runDecoder() {
	var batch *reader.Batch
	for j := range s.decode {
		s.guard(func() {
			if batch == nil {
				batch = reader.NewBatch(s.store.Symbols(), false)
			}
			j.decodeAs(batch, *j.file.syntax.Load())
			if j.parts == nil {
				j.lines = bytes.Count(j.data, []byte{'\n'})
			}
			if s.blocks != nil {
				j.stored = newBlock(j)
			}
		})
		j.ready <- struct{}{}
	}
}

func (j *job) decodeAs(batch *reader.Batch, syntax reader.Syntax) {
	j.decoded, j.next = batch.Decode(syntax, j.data, j.decoded)
	j.syntax = syntax
}
