package pipeline

import (
	"context"
	"io"
)

// Pipe returns a source that reads r until it ends, such as standard input.
func Pipe(name string, r io.Reader) Source {
	return SourceFunc(func(ctx context.Context, sink *Sink) error {
		source := r
		if sink.Following() {
			source = &patientReader{ctx: ctx, source: r, idle: sink.CaughtUp}
		}
		stream := sink.Open(Input{Name: name})
		if _, err := stream.ReadPipe(source); err != nil {
			stream.Fail(err)
		}
		stream.Close()
		return nil
	})
}
