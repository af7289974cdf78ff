package pipeline

import (
	"bytes"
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
