package pipeline

import (
	"bytes"
	"fmt"
	"slices"
)

const (
	// MaxRecord is the size of the largest JSON document or other record.
	MaxRecord = 1 << 30
	// maxBrokenRecords is how many records in a row may be unreadable.
	maxBrokenRecords = 100_000
	// maxLinesWithoutRecord is about the lines in MaxRecord bytes of an ordinary log. Short
	// lines cost far more than their bytes, so without it they would be refused far later.
	maxLinesWithoutRecord = 10_000_000
)

const noRecordsMessage = "it goes on for more than %d %s without a record, the most that tracewalk reads in search of one; a plain file is read to its end"

var (
	errTooLarge         = fmt.Errorf("one record is larger than %d GiB, the most that tracewalk reads; write a record a line", MaxRecord>>30)
	errNoRecordsInBytes = fmt.Errorf(noRecordsMessage, MaxRecord>>30, "GiB")
	errNoRecordsInLines = fmt.Errorf(noRecordsMessage, maxLinesWithoutRecord/1_000_000, "million lines")
	errAllBroken        = fmt.Errorf("more than %d records in a row cannot be read, so the rest was left out", maxBrokenRecords)
	errUnrelated        = fmt.Errorf("no traces in its first %d MiB, so the rest was left out; name the file to read all of it", largeRecord>>20)
)

// unproductiveInput measures a stretch of input that gave no record. Input of no known
// size may go on like that for ever, as a compression bomb does.
type unproductiveInput struct {
	bytes         int64
	lines         int
	brokenRecords int
}

// checkForRecords is called by the writer with each block. It sets abortErr once too much
// has come without a record.
func (f *file) checkForRecords(j *job) {
	since := &f.sinceLastRecord
	if len(j.decoded.Drafts) > 0 {
		*since = unproductiveInput{}
		return
	}
	since.bytes += int64(len(j.data))
	since.lines += j.lines + bytes.Count(j.data, []byte("}{")) // objects on one line cost as much as lines
	since.brokenRecords += len(j.decoded.Faults)
	switch {
	case since.bytes > MaxRecord:
		f.abortErr.Store(&errNoRecordsInBytes)
	case since.lines > maxLinesWithoutRecord:
		f.abortErr.Store(&errNoRecordsInLines)
	case since.brokenRecords > maxBrokenRecords:
		f.abortErr.Store(&errAllBroken)
	}
}

// refuseIfEndless gives up on an input for which the writer has set abortErr. It spares a
// plain file, which ends in good time, and the output of a running program, which may go
// on for days before its next record.
func (s *Stream) refuseIfEndless(live bool) {
	cause := s.file.abortErr.Load()
	if cause == nil || s.refused {
		return
	}
	plainFile := s.file.onDisk || s.file.Size > 0 && !s.packed
	programOutput := live && !s.packed
	if !plainFile && !programOutput {
		s.refuse(*cause)
	}
}

// refuseIfUnrelated gives up on a large file that was only found in a folder, if its
// beginning shows no traces.
func (s *Stream) refuseIfUnrelated() {
	isLarge := s.offset+int64(s.searched) > largeRecord
	if !s.file.Stray || !isLarge || s.checkedIfRelated || s.refused {
		return
	}
	s.checkedIfRelated = true
	s.sink.waitForWriter()
	if s.file.records > 0 {
		return
	}
	// One large document gives no records before its end, so its words have to do.
	const sample = 4 * blockSize
	if s.searched < sample || !mentionsTraces(s.pending.data[:sample]) {
		s.refuse(errUnrelated)
	}
}

func mentionsTraces(text []byte) bool {
	text = bytes.ToLower(text)
	return slices.ContainsFunc([]string{"trace", "span", "token", "usage", "run_id", "request_id"}, func(word string) bool {
		return bytes.Contains(text, []byte(word))
	})
}
