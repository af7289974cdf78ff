package pipeline

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

const (
	// blockSize is about how much is decoded at a time. It fits a core's cache, and
	// it is what opening one span has to read again.
	blockSize = 256 << 10
	// MaxRecord is the size of the largest JSON document or other record.
	MaxRecord = 1 << 30
)

// Input describes what a Stream reads.
type Input struct {
	// Name is how messages call it: a path, a URL, "stdin".
	Name string
	// Path is set if the bytes are a file's from its start, and can be read there again.
	Path string
	// Size is how many bytes there are to begin with, if that is known.
	Size int64
	// Stray marks a file that was only found in a folder. If it holds no traces,
	// nothing is said about it.
	Stray bool
	// Syntax is set if it is known. Otherwise the first bytes decide.
	Syntax reader.Syntax
	// Offset is where in the file the bytes begin, if something was skipped.
	Offset int64
	// After is the stream of the file that this one has taken the place of. Its
	// syntax holds here too, unless the first bytes announce another.
	After *Stream
}

// Stream is one reading of one input from its start. It belongs to one goroutine.
type Stream struct {
	sink *Sink
	file *file

	sniffed bool
	packed  bool // compressed, or UTF-16
	halved  bool // it stopped inside a large record
	vetted  bool // a stray file has shown that it is worth reading on
	refused bool
	earlier *file // that of Input.After
	pending *job  // holds the bytes that are not yet a whole record
	seen    int   // how many of them have been searched for an end
	offset  int64 // of the first of them
}

// file is the part of a stream that the decoders and the writer use.
type file struct {
	Input
	path   atomic.Pointer[string]
	syntax atomic.Pointer[reader.Syntax] // of the block after the last that was folded
	keep   bool                          // its blocks are kept in memory
	onDisk bool                          // its blocks can be read again at their offsets

	hopeless atomic.Pointer[error] // why the writer expects no more records
	folding
}

// Open begins a stream.
func (k *Sink) Open(input Input) *Stream {
	f := &file{Input: input, onDisk: input.Path != ""}
	f.path.Store(&input.Path)
	f.keep = k.session.blocks.shouldKeep(input)
	st := &Stream{sink: k, file: f, sniffed: input.Syntax != nil, offset: input.Offset}
	if input.After != nil {
		st.earlier, f.After = input.After.file, nil
	}
	if st.sniffed {
		f.syntax.Store(&f.Syntax)
	}
	return st
}

// Moved says that the stream's file has been renamed.
func (st *Stream) Moved(path string) { st.file.path.Store(&path) }

// Resumable reports whether ReadFile can go on once the input has grown. If not, the
// input has to be read afresh in a new stream.
func (st *Stream) Resumable() bool { return !st.halved }

// Packed reports whether the input is compressed or UTF-16. To go on, ReadFile then
// needs it from its start, and not only what was appended.
func (st *Stream) Packed() bool { return st.packed }

// Refused reports whether the input is of no use, so that reading more is pointless.
func (st *Stream) Refused() bool { return st.refused }

// ReadFile reads r to its end and returns how much that was. A record that is not
// whole yet is held for the next call, or for Close.
func (st *Stream) ReadFile(r io.Reader) (int64, error) {
	if st.sink.Following() {
		defer st.park()
	}
	return st.read(r, false)
}

// ReadPipe is ReadFile for a reader that waits for its writer. It hands over each
// record as soon as it is whole.
func (st *Stream) ReadPipe(r io.Reader) (int64, error) { return st.read(r, st.sink.Following()) }

func (st *Stream) read(source io.Reader, eager bool) (int64, error) {
	counted := &countingReader{Reader: source}
	var r io.Reader = counted
	if st.packed || st.offset == 0 && !st.sniffed && (st.pending == nil || len(st.pending.data) < magicSize) {
		unpacked, err := st.unpackRest(r)
		if err != nil {
			return counted.total.Load(), err
		}
		defer unpacked.Close()
		r = unpacked
	}
	for !st.refused {
		if err := st.sink.ctx.Err(); err != nil {
			return counted.total.Load(), err
		}
		full, err := st.fill(r, eager)
		st.pending.progress += counted.take()
		switch {
		case errors.Is(err, io.EOF):
			if st.sink.Following() {
				st.cut(reader.Paused)
			}
			return counted.total.Load(), nil
		case err != nil:
			if st.sink.Following() && errors.Is(err, io.ErrUnexpectedEOF) {
				st.cut(reader.Paused)
			}
			return counted.total.Load(), err
		case eager && (len(st.pending.data) < blockSize || !full && endsAtMargin(st.pending.data)):
			st.cut(reader.Paused)
		default:
			st.cut(reader.More)
		}
		st.heedDrought(eager)
		if st.vet(); st.seen > largeRecord && !st.refused {
			if divider, ok := (*st.file.syntax.Load()).(reader.Divider); ok {
				if err := st.readLarge(divider, r); err != nil {
					return counted.total.Load(), err
				}
				counted.take()
			}
		}
	}
	return counted.total.Load(), nil
}

// endsAtMargin reports whether data ends as a whole document does: with a line that
// is not indented. Only then is it worth checking all of a large one.
func endsAtMargin(data []byte) bool {
	tail := data[max(len(data)-4, 0):]
	return tail[len(tail)-1] == '\n' && !bytes.ContainsAny(tail[:1], " \t,")
}

// fill reads until the buffer is full or, if eager, just once.
func (st *Stream) fill(r io.Reader, eager bool) (full bool, err error) {
	if st.pending == nil {
		st.pending = st.sink.session.newJob()
	}
	data := st.pending.data
	if cap(data)-len(data) < blockSize/4 {
		data = slices.Grow(data, max(len(data), blockSize))
	}
	for limit := min(cap(data), len(data)+4*blockSize); err == nil && !full; {
		var n int
		n, err = r.Read(data[len(data):limit])
		data = data[:len(data)+n]
		if full = len(data) == limit; eager && n > 0 {
			break
		}
	}
	st.pending.data = data
	return full, err
}

// cut hands over the whole records that are pending.
func (st *Stream) cut(flow reader.Flow) {
	j := st.pending
	if j == nil || st.refused || !st.sniffed && !st.sniff(flow) {
		return
	}
	length := (*st.file.syntax.Load()).Cut(j.data, st.seen, flow)
	rest := j.data[length:]
	if st.seen = len(rest); len(rest) > MaxRecord {
		st.refuse(errTooLarge)
		return
	}
	if length == 0 && len(rest) > 0 {
		return
	}
	st.pending = nil
	if len(rest) > 0 {
		st.pending = st.sink.session.newJob()
		st.pending.data = append(st.pending.data, rest...)
	}
	j.data = j.data[:length]
	st.submit(j)
}

// Push hands over a block of whole records in the stream's given Syntax. It copies them.
func (st *Stream) Push(block []byte) {
	j := st.sink.session.newJob()
	j.data = append(j.data, block...)
	st.submit(j)
}

func (st *Stream) submit(j *job) {
	j.offset = st.offset
	st.offset += int64(len(j.data))
	st.queue(j)
}

func (st *Stream) queue(j *job) {
	j.file = st.file
	st.sink.session.write <- j
	st.sink.session.decode <- j
}

func (st *Stream) refuse(cause error) {
	st.refused, st.pending = true, nil
	f := st.file
	st.sink.tell(func(w *writer) { w.refuse(f, cause) })
}

// Fail ends the stream after an error in reading it. What was read stays.
func (st *Stream) Fail(cause error) {
	if st.sink.ctx.Err() != nil {
		return
	}
	if st.cut(reader.Ended); !st.refused {
		st.refuse(cause)
	}
}

// Close says that the input has ended, so that a last record is read as it is.
func (st *Stream) Close() {
	if st.sink.ctx.Err() == nil {
		st.cut(reader.Ended)
		st.Review()
		f := st.file
		st.sink.tell(func(*writer) { f.folders, f.loose = nil, nil })
	}
}

// Review reports an input that has held no traces so far. A source that follows
// calls it when it has caught up.
func (st *Stream) Review() {
	f, empty := st.file, st.offset < magicSize && !st.hasPending()
	if !st.refused && !f.Stray && st.sink.ctx.Err() == nil {
		// A shell may write a byte order mark long before the program prints anything.
		marked := !st.sniffed && (st.pending == nil || len(st.pending.data) < magicSize)
		half := marked || st.Holding() || st.hasPending() && isHalfAHeader(st.pending.data)
		st.sink.tell(func(w *writer) {
			w.update.Promising = w.update.Promising || f.faults == 0 && (empty || half || f.headed)
			w.review(f, empty)
		})
	}
}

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

// take returns how much has been read since the last call.
func (c *countingReader) take() (n int64) {
	n = c.total.Load() - c.taken
	c.taken += n
	return n
}
