package pipeline

import (
	"bytes"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// blockSize is about how much is decoded at a time. It fits a core's cache, and it is
// what opening one span has to read again.
const blockSize = 256 << 10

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
	// Replaces is the stream of the file that this one has taken the place of. Its
	// syntax holds here too, unless the first bytes announce another.
	Replaces *Stream
}

// Stream is one reading of one input from its start. It cuts the input into blocks of
// whole records, and hands them to the decoders. It belongs to one goroutine.
type Stream struct {
	sink     *Sink
	file     *file
	replaced *file // that of Input.After, until the syntax is known

	pending  *job  // has the bytes that are not yet a whole record; may be nil
	searched int   // how many of them have been searched for the end of one
	offset   int64 // of the first of them

	syntaxKnown      bool
	packed           bool // see Packed
	inLargeRecord    bool // the input ended inside one, whose rest makes no sense alone
	checkedIfRelated bool // see refuseIfUnrelated
	refused          bool
}

// Open begins a stream.
func (s *Sink) Open(input Input) *Stream {
	f := &file{Input: input, onDisk: input.Path != ""}
	f.currentPath.Store(&input.Path)
	f.keptInMemory = s.session.keepsInMemory(input)
	stream := &Stream{sink: s, file: f, offset: input.Offset}
	if input.Replaces != nil {
		stream.replaced = input.Replaces.file
		f.Replaces = nil // or each rotation would keep all earlier streams in memory
	}
	if input.Syntax != nil {
		stream.syntaxKnown = true
		f.syntax.Store(&f.Syntax)
	}
	return stream
}

// Refused reports whether the input is of no use, so that reading more is pointless.
func (s *Stream) Refused() bool { return s.refused }

// Push hands over a block of whole records in the stream's given Syntax. It copies them.
func (s *Stream) Push(block []byte) {
	s.submitNext(s.newJobWith(block))
}

// Fail ends the stream after an error in reading it. What was read stays.
func (s *Stream) Fail(cause error) {
	if s.sink.stopped() {
		return
	}
	s.submitWholeRecords(reader.Ended)
	if !s.refused {
		s.refuse(cause)
	}
}

// Close says that the input has ended, so that a last record is read as it is.
func (s *Stream) Close() {
	if s.sink.stopped() {
		return
	}
	s.submitWholeRecords(reader.Ended)
	s.ReportIfEmpty()
	f := s.file
	s.sink.tellWriter(func(*writer) {
		f.reducers = nil
		f.looseRecords = nil
	})
}

// ReportIfEmpty reports an input that has held no traces so far. A source that follows
// calls it when it has caught up.
func (s *Stream) ReportIfEmpty() {
	f := s.file
	if s.refused || f.Stray || s.sink.stopped() {
		return
	}
	noBytes := s.offset < magicSize && !s.hasPendingText()
	// A shell may write a byte order mark long before the program prints anything.
	barelyBegun := !s.syntaxKnown && len(s.pendingBytes()) < magicSize
	halfWritten := s.HasPartialRecord() || s.hasPendingText() && isHalfAHeader(s.pendingBytes())
	awaitsMore := noBytes || barelyBegun || halfWritten
	s.sink.tellWriter(func(w *writer) {
		if f.faults == 0 && (awaitsMore || f.hasHeader) {
			w.update.MayGetTraces = true
		}
		w.reportIfEmpty(f, noBytes)
	})
}

// isHalfAHeader reports whether data may be the unfinished first line of a CSV.
func isHalfAHeader(data []byte) bool {
	return bytes.ContainsAny(data, ",;\t") && !bytes.ContainsAny(data, "\r\n\x00")
}

func (s *Stream) pendingBytes() []byte {
	if s.pending == nil {
		return nil
	}
	return s.pending.data
}

// hasPendingText reports whether more than white space is pending.
func (s *Stream) hasPendingText() bool { return len(bytes.TrimSpace(s.pendingBytes())) > 0 }

// submitWholeRecords hands over the whole records that are pending, and keeps the rest.
func (s *Stream) submitWholeRecords(flow reader.Flow) {
	j := s.pending
	if j == nil || s.refused {
		return
	}
	if !s.syntaxKnown && !s.findSyntax(flow) {
		return
	}
	length := s.file.currentSyntax().Cut(j.data, s.searched, flow)
	rest := j.data[length:]
	s.searched = len(rest)
	switch {
	case len(rest) > MaxRecord:
		s.refuse(errTooLarge)
		return
	case int64(len(rest)) > max(largestWholeRecord(), largeRecord+2*maxFill):
		s.refuse(errNoRoomForRecord())
		return
	case len(rest) == 0:
		s.pending = nil
	case length == 0:
		return
	default:
		s.pending = s.newJobWith(rest)
	}
	j.data = j.data[:length]
	s.submitNext(j)
}

// newJobWith returns a job with a copy of data.
func (s *Stream) newJobWith(data []byte) *job {
	j := s.sink.session.newJob()
	j.data = append(j.data, data...)
	return j
}

// submitNext submits a job whose data are the next bytes of the input.
func (s *Stream) submitNext(j *job) {
	j.offset = s.offset
	s.offset += int64(len(j.data))
	s.submit(j)
}

// submit queues a job twice: for the writer, which so takes jobs in order, and for
// whichever decoder is free.
func (s *Stream) submit(j *job) {
	j.file = s.file
	s.sink.session.toWriter <- j
	s.sink.session.toDecoders <- j
}

// refuse gives up on the rest of the input, and has the cause reported.
func (s *Stream) refuse(cause error) {
	s.refused = true
	s.pending = nil
	f := s.file
	s.sink.tellWriter(func(w *writer) { w.reportRefusal(f, cause) })
}
