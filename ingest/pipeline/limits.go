package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	// maxBroken is how many records in a row may be unreadable.
	maxBroken = 100_000
	// maxIdleLines is about the lines of MaxRecord bytes of an ordinary log. Short lines
	// cost far more than their bytes, so without it they would be refused far later.
	maxIdleLines = 10_000_000
)

const barren = "it goes on for more than %d %s without a record, the most that tracewalk reads in search of one; a plain file is read to its end"

var (
	errTooLarge  = fmt.Errorf("one record is larger than %d GiB, the most that tracewalk reads; write a record a line", MaxRecord>>30)
	errBarren    = fmt.Errorf(barren, MaxRecord>>30, "GiB")
	errIdle      = fmt.Errorf(barren, maxIdleLines/1_000_000, "million lines")
	errAllBroken = fmt.Errorf("more than %d records in a row cannot be read, so the rest was left out", maxBroken)
)

// drought is what has come since a file's last record. Input of no known size may go
// on like that for ever, as a compression bomb does.
type drought struct {
	bytes  int64
	lines  int
	broken int
}

// noteYield is told of each block, and marks the file once it is past hope.
func (f *file) noteYield(j *job) {
	if len(j.decoded.Drafts) > 0 {
		f.drought = drought{}
		return
	}
	f.drought.bytes += int64(len(j.data))
	f.drought.lines += j.lines + bytes.Count(j.data, []byte("}{")) // values that run on cost as much
	switch f.drought.broken += len(j.decoded.Faults); {
	case f.drought.bytes > MaxRecord:
		f.hopeless.Store(&errBarren)
	case f.drought.lines > maxIdleLines:
		f.hopeless.Store(&errIdle)
	case f.drought.broken > maxBroken:
		f.hopeless.Store(&errAllBroken)
	}
}

// heedDrought gives up on an input that is past hope. A plain file ends in good time,
// and a running program may print for days before its next record.
func (st *Stream) heedDrought(live bool) {
	plainFile := st.file.onDisk || st.file.Size > 0 && !st.packed
	if cause := st.file.hopeless.Load(); cause != nil && !st.refused && !plainFile && (!live || st.packed) {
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

// limitedStore is a count.RecordStore that ends the session when the store is full.
type limitedStore struct {
	*model.Store
	stop context.CancelCauseFunc
	full bool
}

func (s *limitedStore) Add(r *record.Record) {
	if s.full {
		return
	}
	if err := s.Upsert(r); err != nil {
		s.full = true
		s.stop(err)
	}
}
