package files

import (
	"context"
	"io/fs"
	"os"
	"sync"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// isPipe reports whether a path can only be read from start to end, as a named pipe
// or a device is.
func isPipe(info fs.FileInfo) bool { return !info.IsDir() && !info.Mode().IsRegular() }

func (fw *follower) takePipe(path string) {
	fw.handOver(path, pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		pipe := &namedPipe{path: path}
		defer pipe.close()
		return pipeline.Pipe(path, pipe).Read(ctx, sink)
	}))
}

// handOver leaves a path to a source of its own.
func (fw *follower) handOver(path string, source pipeline.Source) {
	if !fw.excluded[path] {
		fw.excluded[path] = true
		fw.sink.Run(source)
	}
}

// namedPipe opens its path on the first Read, because that waits for a writer too.
type namedPipe struct {
	path string
	mu   sync.Mutex
	file *os.File
}

func (p *namedPipe) Read(buffer []byte) (int, error) {
	if p.file == nil {
		file, err := os.Open(p.path)
		if err != nil {
			return 0, withoutPath(err)
		}
		p.mu.Lock()
		p.file = file
		p.mu.Unlock()
	}
	return p.file.Read(buffer)
}

func (p *namedPipe) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file != nil {
		_ = p.file.Close()
	}
}
