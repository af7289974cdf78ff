package pipeline

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// The least and the most that one filling of the buffer asks for.
const (
	minFill = blockSize / 4
	maxFill = 4 * blockSize
)

// ReadFile reads r to its end and returns how much that was. A record that is not
// whole yet is kept for the next call, or for Close.
func (s *Stream) ReadFile(r io.Reader) (int64, error) {
	if s.sink.Following() {
		defer s.releaseBuffer()
	}
	return s.read(r, false)
}

// ReadPipe is ReadFile for a reader that waits for its writer. When following, it hands
// over each record as soon as it is whole.
func (s *Stream) ReadPipe(r io.Reader) (int64, error) { return s.read(r, s.sink.Following()) }

// read reads source to its end. Live says that it may wait for its writer at any point.
func (s *Stream) read(source io.Reader, live bool) (int64, error) {
	counter := &countingReader{Reader: source}
	var r io.Reader = counter
	atStart := s.offset == 0 && !s.syntaxKnown && len(s.pendingBytes()) < magicSize
	if atStart || s.packed {
		unpacked, err := s.unpackRest(r)
		if err != nil {
			return counter.total.Load(), err
		}
		defer unpacked.Close()
		r = unpacked
	}
	err := s.readBlocks(r, counter, live)
	return counter.total.Load(), err
}

// readBlocks hands over the records of r, which is counter or its unpacked form.
func (s *Stream) readBlocks(r io.Reader, counter *countingReader, live bool) error {
	for !s.refused {
		if err := s.sink.ctx.Err(); err != nil {
			return err
		}
		full, err := s.fill(r, live)
		s.pending.progress += counter.takeNew()
		if err != nil {
			return s.endRead(err)
		}
		if live && looksPaused(s.pending.data, full) {
			s.submitWholeRecords(reader.Paused)
		} else {
			s.submitWholeRecords(reader.More)
		}
		s.refuseIfEndless(live)
		s.refuseIfUnrelated()
		if s.searched <= largeRecord || s.refused {
			continue
		}
		if divider, ok := reader.Bare(s.file.currentSyntax()).(reader.Divider); ok {
			if err := s.readLargeRecord(divider, r); err != nil {
				return err
			}
			counter.takeNew() // its pieces have accounted for these bytes
		}
	}
	return nil
}

// endRead takes the error that ended a read, and returns it unless it is the end of the input.
func (s *Stream) endRead(err error) error {
	atEnd := errors.Is(err, io.EOF)
	// A compressed file that is still being written ends unexpectedly.
	if s.sink.Following() && (atEnd || errors.Is(err, io.ErrUnexpectedEOF)) {
		s.submitWholeRecords(reader.Paused)
	}
	if atEnd {
		return nil
	}
	return err
}

// looksPaused reports whether it is worth checking if the pending data of a live input end
// with a whole record. That costs much for a large document. So it is done only if the last
// read left room in the buffer, and ended as a document does: on a line with no indent.
func looksPaused(data []byte, bufferFull bool) bool {
	if len(data) < blockSize {
		return true
	}
	tail := data[len(data)-len("\n}\r\n"):]
	endsAtMargin := bytes.HasSuffix(tail, []byte("\n")) && !bytes.ContainsAny(tail[:1], " \t,")
	return endsAtMargin && !bufferFull
}

// fill adds to the pending bytes until their buffer is full or, if live, until any have come.
func (s *Stream) fill(r io.Reader, live bool) (full bool, err error) {
	if s.pending == nil {
		s.pending = s.sink.session.newJob()
	}
	data := s.pending.data
	if cap(data)-len(data) < minFill {
		data = slices.Grow(data, max(len(data), blockSize))
	}
	limit := min(cap(data), len(data)+maxFill)
	for err == nil && len(data) < limit {
		var n int
		n, err = r.Read(data[len(data):limit])
		data = data[:len(data)+n]
		if live && n > 0 {
			break
		}
	}
	s.pending.data = data
	return len(data) == limit, err
}

// countingReader counts the bytes of a source, before they are unpacked.
type countingReader struct {
	io.Reader
	total atomic.Int64 // zstd reads ahead on a goroutine of its own
	taken int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.total.Add(int64(n))
	return n, err
}

// takeNew returns how much has been read since the last call.
func (c *countingReader) takeNew() int64 {
	n := c.total.Load() - c.taken
	c.taken += n
	return n
}
