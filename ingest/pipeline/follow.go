package pipeline

import (
	"io"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// This file has what a source needs to go on with a Stream when its file grows or moves.

// Moved says that the stream's file has been renamed.
func (s *Stream) Moved(path string) { s.file.currentPath.Store(&path) }

// Resumable reports whether ReadFile can go on once the input has grown. If not, the
// input has to be read afresh in a new stream.
func (s *Stream) Resumable() bool { return !s.inLargeRecord }

// Packed reports whether the input is compressed or UTF-16. To go on, ReadFile then
// needs it from its start, and not only what was appended.
func (s *Stream) Packed() bool { return s.packed }

// HasPartialRecord reports whether the stream waits for the end of a record in a known syntax.
func (s *Stream) HasPartialRecord() bool { return s.syntaxKnown && s.hasPendingText() }

// Flush reads an unfinished record as it is, because no more of it is expected.
func (s *Stream) Flush() {
	if s.hasPendingText() && !s.sink.stopped() {
		s.submitWholeRecords(reader.Ended)
	}
}

// releaseBuffer keeps only the pending bytes until there is more to read, since thousands
// of files may be waiting.
func (s *Stream) releaseBuffer() {
	j := s.pending
	if j == nil || len(j.data) >= blockSize/2 {
		return
	}
	s.pending = jobWithBuffer(slices.Clone(j.data))
	s.pending.progress = j.progress
	s.sink.session.recycle(j)
}

// unpackRest is unpack, but it skips what an earlier read of a packed input has handed over.
func (s *Stream) unpackRest(r io.Reader) (*unpackedReader, error) {
	if !s.packed {
		return s.unpack(r)
	}
	handedOver := s.offset
	s.pending = nil
	s.searched = 0
	s.offset = 0
	unpacked, err := s.unpack(r) // this moves s.offset past a byte order mark
	toSkip := max(handedOver-s.offset, 0)
	s.offset += toSkip
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, unpacked, toSkip); err != nil {
		unpacked.Close()
		return nil, err
	}
	return unpacked, nil
}
