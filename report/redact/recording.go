package redact

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// Recording appends records to a file as they come, redacted. It is for one goroutine at a time.
type Recording struct {
	privacy privacy.Policy
	folder  string // where to make the file, if the user named none
	file    *os.File
	encoder *Encoder
	midLine bool // the file ends in a line that was cut off
	written bool
}

// RecordIn returns a Recording that makes a new private file in folder, once it has something to write.
func RecordIn(folder string, policy privacy.Policy) *Recording {
	return &Recording{privacy: policy, folder: folder}
}

// RecordTo returns a Recording that adds to the end of a file of JSON lines, or makes a private one.
func RecordTo(path string, policy privacy.Policy) (*Recording, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	r := &Recording{privacy: policy, file: file}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		first, last := []byte{0}, []byte{0}
		_, _ = file.ReadAt(first, 0) // a failure leaves 0, which is refused
		_, _ = file.ReadAt(last, info.Size()-1)
		if r.midLine = last[0] != '\n'; first[0] != '{' {
			return nil, errors.Join(fmt.Errorf("%s holds something other than JSON lines, which adding to it would spoil", path), file.Close())
		}
	}
	return r, nil
}

// Record writes records in one piece, or none of them. They survive the end of the
// process from then on, however it ends.
func (r *Recording) Record(symbols *record.Symbols, records iter.Seq2[*record.Record, record.Detail]) error {
	encoder := r.encoder
	if r.encoder = nil; encoder == nil { // after a panic, it would hold half a line
		encoder = NewEncoder(symbols, r.privacy)
	}
	for record, detail := range records {
		encoder.Add(record, detail)
	}
	r.encoder = encoder
	if err := r.append(encoder.Lines()); err != nil {
		return fmt.Errorf("cannot write the recording: %w; make room, or restart with --record FILE or --record off", err)
	}
	return nil
}

func (r *Recording) append(lines []byte) error {
	if r.file == nil {
		if err := os.MkdirAll(r.folder, 0o700); err != nil {
			return err
		}
		var err error
		if r.file, err = os.CreateTemp(r.folder, time.Now().Format("20060102-150405")+"-*.jsonl"); err != nil {
			return err
		}
	}
	if r.midLine {
		lines = append([]byte("\n"), lines...)
	}
	n, err := r.file.Write(lines)
	switch {
	case err == nil:
		r.midLine, r.written = false, true
	case n > 0 && !r.takeBack(n):
		r.midLine = true
	}
	return err
}

// takeBack removes the last bytes written, unless another process has added to them.
func (r *Recording) takeBack(n int) bool {
	end, err := r.file.Seek(0, io.SeekCurrent)
	info, statErr := r.file.Stat()
	return err == nil && statErr == nil && info.Size() == end && r.file.Truncate(end-int64(n)) == nil
}

// Close returns the path of the file, or "" if nothing was recorded.
func (r *Recording) Close() (path string, err error) {
	if r.file == nil {
		return "", nil
	}
	if r.written {
		path = filepath.Clean(r.file.Name())
	}
	return path, r.file.Close()
}
