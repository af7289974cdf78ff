package workload

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// output is the file or folder being written. It keeps its first error.
type output struct {
	root     string
	compress func(io.Writer) (io.WriteCloser, error)

	buffer  *bufio.Writer
	closers []io.Closer
	bytes   int64
	err     error
}

func (o *output) keepError(err error) { o.err = cmp.Or(o.err, err) }

// begin goes on in a new file below the root. If it is never called, the root is the file.
func (o *output) begin(path ...string) {
	o.close()
	name := filepath.Join(o.root, filepath.Join(path...))
	o.keepError(os.MkdirAll(filepath.Dir(name), 0o755))
	file, err := os.Create(name)
	o.keepError(err)
	var target io.WriteCloser = file
	o.closers = append(o.closers, file)
	if o.compress != nil {
		target, err = o.compress(file)
		o.keepError(err)
		o.closers = append(o.closers, target)
	}
	o.buffer = bufio.NewWriterSize(target, 64<<10)
}

func (o *output) close() {
	if o.buffer != nil {
		o.keepError(o.buffer.Flush())
	}
	for _, closer := range slices.Backward(o.closers) {
		o.keepError(closer.Close())
	}
	o.buffer = nil
	o.closers = nil
}

// Write implements io.Writer. Its error is also kept, so callers need not look at it.
func (o *output) Write(p []byte) (int, error) {
	if o.buffer == nil {
		o.begin()
	}
	n, err := o.buffer.Write(p)
	o.bytes += int64(n)
	o.keepError(err)
	return n, err
}

func (o *output) printf(format string, args ...any) { fmt.Fprintf(o, format, args...) }

func (o *output) line(format string, args ...any) { o.printf(format+"\n", args...) }

// indented writes JSON over many lines, each after a margin.
func (o *output) indented(margin, step, compact string) {
	var text bytes.Buffer
	o.keepError(json.Indent(&text, []byte(compact), margin, step))
	o.printf("%s%s", margin, text.Bytes())
}

type renderer = func(*output, iter.Seq[trace])

func compressed(render renderer, compress func(io.Writer) (io.WriteCloser, error)) renderer {
	return func(o *output, traces iter.Seq[trace]) {
		o.compress = compress
		render(o, traces)
	}
}

func gzipped(render renderer) renderer {
	return compressed(render, func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil })
}

func zstdPacked(render renderer) renderer {
	return compressed(render, func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) })
}
