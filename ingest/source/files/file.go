package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// identity is a file, whatever its name. The zero identity is unknown.
type identity struct{ device, number uint64 }

// file is one file, and how far it has been read.
type file struct {
	path   string
	id     identity
	names  int         // how many paths lead to it
	info   fs.FileInfo // as of the last reading
	handle *os.File    // held between readings only while it is active or departed

	stream *pipeline.Stream
	before *pipeline.Stream // of what it replaced, until it has a stream of its own
	marks  marks

	changed time.Time // when it was last seen to
	notTill time.Time // a file that is read from its start each time rests in between
	sought  bool      // it was renamed, and not found
	stalled string    // the status that points out its unfinished last record
}

// opened is a file that is ready to be read, or the reason why it is not.
type opened struct {
	path   string
	handle *os.File
	info   fs.FileInfo
	head   []byte
	err    error
}

// sniffSize is enough to tell a database, or a run of NULs.
const sniffSize = 16

func open(path string) opened {
	o := opened{path: path}
	if o.handle, o.err = os.Open(path); o.err != nil {
		return o
	}
	if o.info, o.err = o.handle.Stat(); o.err != nil {
		_ = o.handle.Close()
		return o
	}
	o.head = headOf(o.handle)
	return o
}

func headOf(handle *os.File) []byte {
	head := make([]byte, sniffSize)
	n, _ := handle.ReadAt(head, 0)
	return head[:n]
}

func (f *file) release() {
	if f.handle != nil {
		_ = f.handle.Close()
		f.handle = nil
	}
}

func (f *file) unchanged(info fs.FileInfo) bool {
	return info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime())
}

// read hands over what is new in a file whose handle is set. It stops at the size in
// info, so that a fast writer cannot keep it from other files.
func (fw *follower) read(f *file, info fs.FileInfo) {
	began, first := time.Now(), f.info == nil
	f.info, f.changed = info, began
	if first {
		f.changed = info.ModTime()
	}
	// The bytes that were held back belong to a record that was cut off, so they go.
	if f.stream != nil && (!f.stream.Resumable() || !f.marks.foundIn(f.handle)) {
		f.before, f.stream, f.marks = f.stream, nil, marks{}
	}
	if f.stream == nil {
		fw.begin(f)
	}
	if f.stream.Refused() {
		return
	}
	if f.stream.Packed() {
		f.marks = marks{}
	}
	fresh := io.NewSectionReader(f.handle, f.marks.offset, max(info.Size()-f.marks.offset, 0))
	switch _, err := f.stream.ReadFile(io.TeeReader(fresh, &f.marks)); {
	case errors.Is(err, io.ErrUnexpectedEOF) && fw.sink.Following():
		fw.report(f.path, errors.New("its compressed data is not whole yet"))
	case err != nil:
		f.stream.Fail(cause(err))
	case !fw.sink.Following():
		f.stream.Close()
	case first && began.Sub(info.ModTime()) > finishedAfter:
		f.stream.Flush()
	}
	if f.stream.Packed() || !f.stream.Resumable() {
		f.notTill = time.Now().Add(rereadRest * time.Since(began))
	}
	fw.unstall(f)
}

const (
	// finishedAfter is the age at which a file's last line is whole without a line end.
	finishedAfter = time.Hour
	// rereadRest keeps reading a file from its start to a tenth of the time.
	rereadRest = 9
)

// begin starts a stream at the file's first byte that is not part of a hole. A writer
// that does not append leaves one when its file is emptied under it.
func (fw *follower) begin(f *file) {
	if bytes.Equal(headOf(f.handle), make([]byte, sniffSize)) {
		fw.skipHole(f)
	}
	f.stream = fw.sink.Open(pipeline.Input{
		Name: f.path, Path: f.path, Size: f.info.Size(), Stray: !fw.named[f.path], Offset: f.marks.offset, After: f.before,
	})
	f.before = nil
}

// strayHole is the longest hole that is searched in a file that nobody asked for.
const strayHole = 256 << 20

func (fw *follower) skipHole(f *file) {
	buffer := make([]byte, headSize)
	for fw.ctx.Err() == nil && (f.marks.offset < strayHole || f.before != nil || fw.named[f.path]) {
		n, _ := f.handle.ReadAt(buffer, f.marks.offset)
		zeros := n - len(bytes.TrimLeft(buffer[:n], "\x00"))
		if _, _ = f.marks.Write(buffer[:zeros]); zeros < len(buffer) {
			return
		}
	}
}

// stallAfter is how long a half-written record goes without remark.
const stallAfter = 2 * time.Second

// noteStall says that the last record of an input is not counted yet.
func (fw *follower) noteStall(f *file) {
	if f.stalled == "" && fw.named[f.path] && time.Since(f.changed) > stallAfter && f.stream.Holding() {
		f.stalled = "waiting for the end of the last record of " + f.path
		fw.sink.SetStatus(f.stalled, f.stalled)
	}
}

func (fw *follower) unstall(f *file) {
	if f.stalled != "" {
		fw.sink.SetStatus(f.stalled, "")
		f.stalled = ""
	}
}
