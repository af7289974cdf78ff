package pipeline

import (
	"context"
	"io"
	"os"
)

// Pipe returns a source that reads r until it ends, such as standard input.
func Pipe(name string, r io.Reader) Source {
	return SourceFunc(func(ctx context.Context, sink *Sink) error {
		widen(r)
		size, isFile := fileSize(r)
		stream := sink.Open(Input{Name: name, Size: size})
		source, read := r, stream.ReadFile
		if sink.Following() && !isFile {
			source, read = &patientReader{session: sink.session, ctx: ctx, source: r, idle: sink.CaughtUp}, stream.ReadPipe
		}
		if _, err := read(source); err != nil {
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
