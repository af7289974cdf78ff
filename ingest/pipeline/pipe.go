package pipeline

import (
	"context"
	"io"
	"os"
)

// Pipe returns a source that reads r until it ends, such as standard input.
func Pipe(name string, r io.Reader) Source {
	return SourceFunc(func(ctx context.Context, sink *Sink) error {
		stream := sink.Open(Input{Name: name})
		source, read := r, stream.ReadFile
		if sink.Following() && !isFile(r) {
			source, read = &patientReader{session: sink.session, ctx: ctx, source: r, idle: sink.CaughtUp}, stream.ReadPipe
		}
		if _, err := read(source); err != nil {
			stream.Fail(err)
		}
		stream.Close()
		return nil
	})
}

// isFile reports whether r is a file that was redirected. All of that was there at
// the start, however long it takes to read.
func isFile(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
