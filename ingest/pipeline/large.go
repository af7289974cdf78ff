package pipeline

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// largeRecord is the size past which a record is divided rather than held whole.
const largeRecord = 8 << 20

// readLarge reads the large record that is pending in two passes: one to find its
// pieces, and one to hand them over. Between them it lies on disk, or compressed.
func (st *Stream) readLarge(divider reader.Divider, r io.Reader) error {
	head := st.pending
	st.pending, st.seen = nil, 0
	start := divider.LargeStart(head.data)
	if start > 0 {
		st.Push(head.data[:start])
	}
	if start == len(head.data) {
		return nil
	}
	held := bytes.NewBuffer(head.data[start:])
	limited := &io.LimitedReader{R: io.MultiReader(held, r), N: MaxRecord + 1}
	var source io.Reader = limited
	var again io.ReaderAt
	base := st.offset
	if st.file.onDisk {
		file, err := os.Open(*st.file.path.Load())
		if err != nil {
			return err
		}
		defer file.Close()
		again = file
	} else {
		kept := new(spool)
		source, again, base = io.TeeReader(limited, kept), kept, 0
	}
	division, err := divider.Divide(cancellable{st, source})
	switch {
	case err != nil:
		return err
	case division.Length > MaxRecord:
		return errTooLarge
	}
	for _, piece := range division.Pieces {
		j := st.sink.session.newJob()
		j.parts, j.lineInRecord = piece.Parts, piece.Line
		for i := range j.parts {
			j.parts[i].Offset += base
		}
		if j.data, err = assemble(j.data, again, j.parts); err != nil || st.sink.ctx.Err() != nil {
			return errors.Join(err, st.sink.ctx.Err())
		}
		j.progress = min(int64(len(j.data)), division.Length)
		st.queue(j)
	}
	st.finishLarge(division)
	st.pending = st.sink.session.newJob()
	st.pending.data = append(append(st.pending.data, division.Unread...), held.Bytes()...)
	return nil
}

func (st *Stream) finishLarge(division reader.Division) {
	st.offset += division.Length
	f, stillWriting := st.file, st.sink.Following() && st.file.onDisk
	st.halved = division.CutOff // the rest of it makes no sense alone
	st.sink.tell(func(w *writer) {
		f.lines += division.Lines
		if division.CutOff && !stillWriting && (f.records > 0 || !f.Stray) {
			w.report(Problem{f.Name, f.lines + 1, "the JSON document is cut off", true})
		}
	})
}

type cancellable struct {
	stream *Stream
	source io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.stream.sink.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.Read(p)
}

// assemble puts a block together from its parts, reusing buffer.
func assemble(buffer []byte, source io.ReaderAt, parts []reader.Part) ([]byte, error) {
	buffer = buffer[:0]
	for _, part := range parts {
		buffer = slices.Grow(append(buffer, part.Literal...), int(part.Length))
		room := buffer[len(buffer):][:part.Length]
		if n, err := source.ReadAt(room, part.Offset); n < len(room) {
			return nil, err
		}
		buffer = buffer[:len(buffer)+len(room)]
	}
	return buffer, nil
}

// spool keeps what is written to it, compressed, and reads it back at any offset.
type spool struct {
	pages   [][]byte
	open    []byte // the last page, not yet compressed
	scratch []byte
}

const spoolPage = 64 << 10

func (s *spool) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), spoolPage-len(s.open))
		if s.open, rest = append(s.open, rest[:n]...), rest[n:]; len(s.open) == spoolPage {
			s.scratch = s2.Encode(s.scratch[:cap(s.scratch)], s.open)
			s.pages, s.open = append(s.pages, slices.Clone(s.scratch)), s.open[:0]
		}
	}
	return len(p), nil
}

func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		number, page := int(offset/spoolPage), s.open
		if number < len(s.pages) {
			if s.scratch, err = s2.Decode(s.scratch[:cap(s.scratch)], s.pages[number]); err != nil {
				return n, err
			}
			page = s.scratch
		}
		copied := copy(p[n:], page[min(int(offset%spoolPage), len(page)):])
		if copied == 0 {
			return n, io.EOF
		}
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}
