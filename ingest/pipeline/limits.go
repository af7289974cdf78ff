package pipeline

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tracewalk/tracewalk/model"
)

// maxBroken is how many records in a row may be unreadable.
const maxBroken = 100_000

var (
	errTooLarge  = fmt.Errorf("one record is larger than %d GiB, the most that tracewalk reads; write a record a line", MaxRecord>>30)
	errBarren    = fmt.Errorf("it goes on for more than %d GiB without a record, the most that tracewalk reads in search of one", MaxRecord>>30)
	errAllBroken = fmt.Errorf("more than %d records in a row cannot be read, so the rest was left out", maxBroken)
)

// drought is what has come since a file's last record. Input of no known size may go
// on like that for ever, as a compression bomb does.
type drought struct {
	bytes  int64
	broken int
}

// noteYield is told of each block, and marks the file once it is past hope.
func (f *file) noteYield(j *job) {
	if len(j.decoded.Drafts) > 0 {
		f.drought = drought{}
		return
	}
	f.drought.bytes += int64(len(j.data))
	switch f.drought.broken += len(j.decoded.Faults); {
	case f.drought.bytes > MaxRecord:
		f.hopeless.Store(&errBarren)
	case f.drought.broken > maxBroken:
		f.hopeless.Store(&errAllBroken)
	}
}

// heedDrought gives up on an input that is past hope. A plain file ends in good time,
// and a running program may print for days before its next record.
func (st *Stream) heedDrought(live bool) {
	if cause := st.file.hopeless.Load(); cause != nil && !st.refused && !st.file.onDisk && (!live || st.packed) {
		st.refuse(*cause)
	}
}

// noteDropped says that a store which is followed has been full.
func (w *writer) noteDropped(snapshot *model.Snapshot) {
	const name = "span limit"
	if snapshot.Dropped().Traces > 0 && w.status[name] == "" {
		w.setStatus(name, fmt.Sprintf("memory holds at most %d spans: the oldest traces are dropped, and stay in the totals", w.session.store.SpanLimit()))
	}
}

// unknownBinary is the refusal of a file that no syntax reads.
type unknownBinary string

func (e unknownBinary) Error() string { return string(e) }

func isUnknownBinary(err error) bool { return errors.As(err, new(unknownBinary)) }

// whatToDo tells of the binary files that people give by mistake.
func whatToDo(head []byte) unknownBinary {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	has := func(name string) bool { return bytes.Contains(head, []byte(name)) }
	switch {
	case starts(zipMagic) && (has("xl/workbook") || has("xl/worksheets") || has("opendocument.spreadsheet")), starts("\xd0\xcf\x11\xe0"):
		return "this is a spreadsheet; save it as CSV and open that"
	case starts(zipMagic), isTar(head), starts("7z\xbc\xaf"):
		return "this is an archive; unpack it and open the folder"
	case starts(gzipMagic), starts(zstdMagic):
		return unknownBinary(fmt.Sprintf("it is compressed more than %d times over, the most that tracewalk unpacks", maxLayers))
	case starts("BZh"), starts("\xfd7zXZ"):
		return "tracewalk unpacks only gzip and zstd; pipe it in through bzcat or xzcat"
	case starts("PAR1"):
		return "this is Parquet; export it as JSON lines or CSV and open that"
	}
	return "binary data of a kind that tracewalk does not read; " + formatsHint
}

const zipMagic = "PK\x03\x04"

// isArchive spots what may hold text as it is, and so pass for it.
func isArchive(head []byte) bool { return bytes.HasPrefix(head, []byte(zipMagic)) || isTar(head) }

func isTar(head []byte) bool {
	const at = 257
	return len(head) > at && head[at-1] == 0 && bytes.HasPrefix(head[at:], []byte("ustar"))
}
