package pipeline

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/spool"
)

// largeRecord is the size past which a record is divided rather than decoded whole.
const largeRecord = 8 << 20

// readLargeRecord reads the large record that is pending and goes on in r. It makes two
// passes: one to find the record's pieces, and one to hand them over. The second reads the
// file again or, if there is none, a copy that the first has made.
func (s *Stream) readLargeRecord(divider reader.Divider, r io.Reader) error {
	data := s.pending.data
	s.pending = nil
	s.searched = 0
	start := divider.LargeStart(data)
	if start > 0 {
		s.Push(data[:start])
	}
	if start == len(data) {
		return nil
	}

	buffered := bytes.NewBuffer(data[start:])
	firstPass := io.LimitReader(io.MultiReader(buffered, r), MaxRecord+1)
	var secondPass io.ReaderAt
	var recordOffset int64 // in secondPass
	if s.file.onDisk {
		file, err := os.Open(*s.file.currentPath.Load())
		if err != nil {
			return err
		}
		defer file.Close()
		secondPass = file
		recordOffset = s.offset
	} else {
		copied := &spool.Buffer{Store: s.sink.session.options.Limits.newRecordStore()}
		defer copied.Store.Close()
		firstPass = io.TeeReader(firstPass, copied)
		secondPass = copied
	}

	division, err := divider.Divide(contextReader{ctx: s.sink.ctx, source: firstPass})
	if err != nil {
		return err
	}
	if division.Length > MaxRecord {
		return errTooLarge
	}
	if err := s.submitPieces(division, secondPass, recordOffset); err != nil {
		return err
	}
	s.finishLargeRecord(division)
	s.pending = s.newJobWith(division.Unread)
	s.pending.data = append(s.pending.data, buffered.Bytes()...)
	return nil
}

// submitPieces hands over each piece of the record that begins at recordOffset in source.
func (s *Stream) submitPieces(division reader.Division, source io.ReaderAt, recordOffset int64) error {
	for _, piece := range division.Pieces {
		var length int64
		for i := range piece.Parts {
			length += piece.Parts[i].Length
			piece.Parts[i].Offset += recordOffset
		}
		if length > largestWholeRecord() {
			return errNoRoomForRecord()
		}
		j := s.sink.session.newJob()
		data, err := assemble(j.data, source, piece.Parts)
		if err != nil || s.sink.stopped() {
			return errors.Join(err, s.sink.ctx.Err())
		}
		j.data = data
		j.piece = piece
		j.progress = min(int64(len(data)), division.Length)
		s.submit(j)
	}
	return nil
}

// finishLargeRecord moves past the record, and reports it if it is cut off for good.
func (s *Stream) finishLargeRecord(division reader.Division) {
	s.offset += division.Length
	s.inLargeRecord = division.CutOff
	f := s.file
	mayGrow := s.sink.Following() && f.onDisk
	s.sink.tellWriter(func(w *writer) {
		f.lines += division.Lines
		if division.CutOff && !mayGrow && !f.mayBeUnrelated() {
			w.report(Problem{Path: f.Name, Line: f.lines + 1, Cause: "the JSON document is cut off", Doubt: reader.SkippedRecord})
		}
	})
}

// contextReader fails once its context has ended. It does not interrupt a read.
type contextReader struct {
	ctx    context.Context
	source io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.source.Read(p)
}

// assemble puts a block together from its parts, in the memory of buffer.
func assemble(buffer []byte, source io.ReaderAt, parts []reader.Part) ([]byte, error) {
	buffer = buffer[:0]
	for _, part := range parts {
		buffer = append(buffer, part.Literal...)
		start := len(buffer)
		length := int(part.Length)
		buffer = slices.Grow(buffer, length)[:start+length]
		if n, err := source.ReadAt(buffer[start:], part.Offset); n < length {
			return nil, err
		}
	}
	return buffer, nil
}
