package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/throttle"
)

// identity tells a file from others whatever its name, as an inode does. The zero identity is unknown.
type identity struct{ device, number uint64 }

// file is one file, and how far it has been read.
type file struct {
	path      string
	id        identity
	pathCount int         // how many paths lead to it
	info      fs.FileInfo // as of the last reading
	handle    *os.File    // held between readings only while it is active or rotated

	stream      *pipeline.Stream
	replaced    *pipeline.Stream // the stream of the content that it replaced, until its own begins
	fingerprint fingerprint      // of the bytes that were read

	changed     time.Time // when it was last seen to change
	nextReading time.Time // the earliest next reading, if each reading starts at the first byte
	searched    bool      // it was searched for after a rename, and not found
	stallStatus string    // the status line about its unfinished last record, if one is shown
}

// openedFile is a file that is ready to be read, or the reason why it is not.
type openedFile struct {
	path   string
	handle *os.File
	info   fs.FileInfo
	head   []byte
	err    error
}

// sniffSize is how many first bytes it takes to recognise a database, or a run of NULs.
const sniffSize = 16

func open(path string) openedFile {
	o := openedFile{path: path}
	o.handle, o.err = os.Open(path)
	if o.err != nil {
		return o
	}
	o.info, o.err = o.handle.Stat()
	if o.err != nil {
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

func (f *file) closeHandle() {
	if f.handle != nil {
		_ = f.handle.Close()
		f.handle = nil
	}
}

func (f *file) unchanged(info fs.FileInfo) bool {
	return info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime())
}

// read hands over what is new in a file whose handle is set. It stops at the size in
// info, so that a fast writer cannot keep other files waiting.
func (fw *follower) read(f *file, info fs.FileInfo) {
	began := time.Now()
	isFirstReading := f.info == nil
	f.info = info
	f.changed = began
	if isFirstReading {
		f.changed = info.ModTime()
	}
	if f.stream != nil && !f.canResume() {
		// Start over. The old stream is not flushed: its unfinished record was cut off.
		f.replaced = f.stream
		f.stream = nil
		f.fingerprint = fingerprint{}
	}
	if f.stream == nil {
		fw.beginStream(f)
	}
	if f.stream.Refused() {
		return
	}
	if f.stream.Packed() {
		f.fingerprint = fingerprint{} // compressed data can only be read from its start
	}
	unread := io.NewSectionReader(f.handle, f.fingerprint.offset, max(info.Size()-f.fingerprint.offset, 0))
	_, err := f.stream.ReadFile(io.TeeReader(unread, &f.fingerprint))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) && fw.sink.Following():
		fw.report(f.path, errors.New("its compressed data is not whole yet"))
	case err != nil:
		f.stream.Fail(withoutPath(err))
	case !fw.sink.Following():
		f.stream.Close()
	case isFirstReading && began.Sub(info.ModTime()) > finishedAfter:
		f.stream.Flush()
	}
	if f.stream.Packed() || !f.stream.Resumable() {
		f.nextReading = rereading.NextStart(began)
	}
	fw.clearStall(f)
}

// canResume reports whether reading can go on where it stopped: the format allows it,
// and the file still holds what was read.
func (f *file) canResume() bool { return f.stream.Resumable() && f.fingerprint.foundIn(f.handle) }

// finishedAfter is the age at which a file's last line is whole without a line end.
const finishedAfter = time.Hour

// rereading limits the reading of a file from its start to a tenth of the time.
var rereading = throttle.Policy{Factor: 9}

// beginStream starts a stream for a file, after any hole at its start. A hole is a run of NULs:
// it appears when a file is emptied and its writer goes on at the old offset.
func (fw *follower) beginStream(f *file) {
	if bytes.Equal(headOf(f.handle), make([]byte, sniffSize)) {
		fw.skipHole(f)
	}
	f.stream = fw.sink.Open(pipeline.Input{
		Name: f.path, Path: f.path, Size: f.info.Size(), Stray: !fw.inputs[f.path], Offset: f.fingerprint.offset, Replaces: f.replaced,
	})
	f.replaced = nil
}

// maxStrayHole is the longest hole that is skipped in a new file that was only found in a folder.
const maxStrayHole = 256 << 20

// skipHole counts the NULs at the start of a file as read.
func (fw *follower) skipHole(f *file) {
	unlimited := fw.inputs[f.path] || f.replaced != nil
	buffer := make([]byte, headSize)
	for fw.ctx.Err() == nil && (unlimited || f.fingerprint.offset < maxStrayHole) {
		n, _ := f.handle.ReadAt(buffer, f.fingerprint.offset)
		zeros := n - len(bytes.TrimLeft(buffer[:n], "\x00"))
		_, _ = f.fingerprint.Write(buffer[:zeros]) // it cannot fail
		if zeros < len(buffer) {
			return
		}
	}
}

// stallAfter is how long a half-written record goes without remark.
const stallAfter = 2 * time.Second

// noteStall tells the user if an input has stopped in the middle of a record, which is
// then not counted yet.
func (fw *follower) noteStall(f *file) {
	if f.stallStatus != "" || !fw.inputs[f.path] {
		return
	}
	if time.Since(f.changed) > stallAfter && f.stream.HasPartialRecord() {
		f.stallStatus = "waiting for the end of the last record of " + f.path
		fw.sink.SetStatus(f.stallStatus, f.stallStatus)
	}
}

func (fw *follower) clearStall(f *file) {
	if f.stallStatus != "" {
		fw.sink.SetStatus(f.stallStatus, "")
		f.stallStatus = ""
	}
}
