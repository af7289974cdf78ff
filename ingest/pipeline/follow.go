package pipeline

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// Holding reports whether the stream waits for the end of a record in a known syntax.
func (st *Stream) Holding() bool { return st.sniffed && st.hasPending() }

func (st *Stream) hasPending() bool {
	return st.pending != nil && len(bytes.TrimSpace(st.pending.data)) > 0
}

func isHalfAHeader(data []byte) bool {
	return bytes.ContainsAny(data, ",;\t") && !bytes.ContainsAny(data, "\r\n\x00")
}

// Flush reads a record that is being held as it is, because no more of it is expected.
func (st *Stream) Flush() {
	if st.hasPending() && st.sink.ctx.Err() == nil {
		st.cut(reader.Ended)
	}
}

// park gives the buffer back until there is more to read, as thousands of files may be waiting.
func (st *Stream) park() {
	if j := st.pending; j != nil && len(j.data) < blockSize/2 {
		st.pending = &job{data: slices.Clone(j.data), progress: j.progress, ready: make(chan struct{}, 1)}
		st.sink.session.recycle(j)
	}
}

// unpackRest is unpack, less what an earlier reading of a packed input has handed over.
func (st *Stream) unpackRest(r io.Reader) (*unpacked, error) {
	if !st.packed {
		return st.unpack(r)
	}
	done := st.offset
	st.pending, st.seen, st.offset = nil, 0, 0
	u, err := st.unpack(r)
	if err == nil {
		if _, err = io.CopyN(io.Discard, u, max(done-st.offset, 0)); err != nil {
			u.Close()
		}
	}
	st.offset = max(st.offset, done)
	return u, err
}

// announcement is how far into a file its header or first record is looked for.
const announcement = 32 << 10

// inherited returns the syntax of the file that this one replaced, if head has a line
// and announces none. A writer does not know that its CSV was rotated or emptied, so
// it writes no new header.
func (st *Stream) inherited(head []byte) reader.Syntax {
	head = head[:min(len(head), announcement)]
	if st.earlier == nil || !bytes.ContainsAny(bytes.TrimLeft(head, "\r\n"), "\r\n") ||
		bytes.IndexByte(head, 0) >= 0 || st.recognise(head, reader.Paused) != nil {
		return nil
	}
	st.sink.wait()
	if syntax := st.earlier.syntax.Load(); syntax != nil && st.earlier.records > 0 {
		return *syntax
	}
	return nil
}

var errUnrelated = fmt.Errorf("no traces in its first %d MiB, so the rest was left out; name the file to read all of it", largeRecord>>20)

// vet gives up on a large file that was only found in a folder, and shows no traces.
func (st *Stream) vet() {
	if !st.file.Stray || st.vetted || st.refused || st.offset+int64(st.seen) <= largeRecord {
		return
	}
	st.vetted = true
	if st.sink.wait(); st.file.records > 0 {
		return
	}
	// One large document gives no records before its end, so its words have to do.
	if st.seen < 4*blockSize || !speaksOfTraces(st.pending.data[:4*blockSize]) {
		st.refuse(errUnrelated)
	}
}

func speaksOfTraces(text []byte) bool {
	text = bytes.ToLower(text)
	return slices.ContainsFunc([]string{"trace", "span", "token", "usage", "run_id", "request_id"}, func(word string) bool {
		return bytes.Contains(text, []byte(word))
	})
}
