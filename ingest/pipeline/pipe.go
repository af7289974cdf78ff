package pipeline

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/tracewalk/tracewalk/internal/pipesize"
)

// A pipe has caught up when it first has nothing to give for idleAfter. One that never
// rests has a live writer, and has caught up after busyAfter.
const (
	idleAfter = 100 * time.Millisecond
	busyAfter = 5 * time.Second
)

// Pipe returns a source that reads r until it ends, such as standard input.
func Pipe(name string, r io.Reader) Source {
	return SourceFunc(func(_ context.Context, sink *Sink) error {
		pipesize.Grow(r, maxFill)
		size, isFile := fileSize(r)
		stream := sink.Open(Input{Name: name, Size: size})
		var err error
		if sink.Following() && !isFile {
			_, err = stream.ReadPipe(&cancellableReader{sink: sink, source: r})
		} else {
			_, err = stream.ReadFile(r)
		}
		if err != nil {
			stream.Fail(err)
		}
		stream.Close()
		return nil
	})
}

// fileSize returns the size of r if it is a file that was redirected. All of that was
// there at the start, however long it takes to read.
func fileSize(r io.Reader) (size int64, isFile bool) {
	file, ok := r.(*os.File)
	if !ok {
		return 0, false
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

// cancellableReader reads a pipe so that the wait ends with the session, which closing
// the pipe does not achieve on every system. It tells the sink when the pipe has caught up.
type cancellableReader struct {
	sink      *Sink
	source    io.Reader
	firstRead time.Time
}

func (r *cancellableReader) Read(p []byte) (int, error) {
	if r.firstRead.IsZero() {
		r.firstRead = time.Now()
	}
	if time.Since(r.firstRead) > busyAfter {
		r.sink.CaughtUp()
	}
	var n int
	err := context.Canceled // the result if the read panics
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.sink.Guard(func() { n, err = r.source.Read(p) })
	}()
	idle := time.After(idleAfter)
	for {
		select {
		case <-done:
			return n, err
		case <-idle:
			r.sink.CaughtUp()
		case <-r.sink.ctx.Done():
			// The read goes on, into the part of p's buffer that is never used again.
			return 0, r.sink.ctx.Err()
		}
	}
}
