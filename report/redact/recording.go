package redact

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// Recording appends records to a file as they come, redacted. Record is safe for concurrent use.
type Recording struct {
	mu      sync.Mutex
	policy  privacy.Policy
	folder  string // where to make the file, if the user named none
	file    *os.File
	encoder *Encoder
	midLine bool // the file ends in a line that was cut off
	written bool
}

// RecordIn returns a Recording that makes a new private file in folder, once it has something to write.
func RecordIn(folder string, policy privacy.Policy) *Recording {
	return &Recording{policy: policy, folder: folder}
}

// RecordTo returns a Recording that adds to the end of a file of JSON lines, or makes a private one.
func RecordTo(path string, policy privacy.Policy) (*Recording, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	r := &Recording{policy: policy, file: file}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		if byteAt(file, 0) != '{' {
			refusal := fmt.Errorf("%s holds something other than JSON lines, which adding to it would spoil", path)
			return nil, errors.Join(refusal, file.Close())
		}
		r.midLine = byteAt(file, info.Size()-1) != '\n'
	}
	return r, nil
}

// byteAt returns a byte of a file, or 0 if it cannot be read.
func byteAt(file *os.File, offset int64) byte {
	var b [1]byte
	_, _ = file.ReadAt(b[:], offset)
	return b[0]
}

// Record writes records in one piece, or none of them. They survive the end of the
// process from then on, however it ends.
func (r *Recording) Record(symbols *record.Symbols, records iter.Seq2[*record.Record, record.Detail]) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	encoder := r.encoder
	r.encoder = nil // if encoding panics, the encoder holds half a line and must not be used again
	if encoder == nil {
		encoder = NewEncoder(symbols, r.policy)
	}
	if encoder.symbols != symbols {
		encoder = &Encoder{redactor: encoder.redactor, symbols: symbols, lineStart: noLine, logs: encoder.logs}
	}
	for next, detail := range records {
		encoder.Add(next, detail)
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
		file, err := os.CreateTemp(r.folder, time.Now().Format("20060102-150405")+"-*.jsonl")
		if err != nil {
			return err
		}
		r.file = file
	}
	if r.midLine {
		lines = append([]byte("\n"), lines...)
	}
	n, err := r.file.Write(lines)
	switch {
	case err == nil:
		r.midLine = false
		r.written = true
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
