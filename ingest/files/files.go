// Package files reads files and folders.
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// Source reads a file, or every file under a folder.
type Source struct {
	Path string
	// Database returns the source of a file that is queried rather than read, given
	// its first bytes, or nil for any other.
	Database func(path string, head []byte, stray bool) pipeline.Source
}

// Read implements pipeline.Source.
func (s Source) Read(ctx context.Context, sink *pipeline.Sink) error {
	info, err := os.Stat(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such file or folder; check the path, or try tracewalk demo", s.Path)
	case err != nil:
		return err
	case !info.IsDir():
		sink.Expect(info.Size())
		return s.readFile(sink, s.Path, info.Size(), false)
	}
	sink.ReportEmpty(fmt.Errorf("%s: no traces in this folder; see tracewalk help formats", s.Path))
	return filepath.WalkDir(s.Path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			sink.Report(path, err)
		case entry.IsDir() && path != s.Path && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			if info, err = entry.Info(); err == nil {
				sink.Expect(info.Size())
				err = s.readFile(sink, path, info.Size(), true)
			}
			if err != nil {
				sink.Report(path, err)
			}
		}
		return ctx.Err()
	})
}

func (s Source) readFile(sink *pipeline.Sink, path string, size int64, stray bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head := make([]byte, 16)
	n, _ := file.ReadAt(head, 0)
	if source := s.Database(path, head[:n], stray); source != nil {
		sink.Run(source)
		return nil
	}
	stream := sink.Open(pipeline.Input{Name: path, Path: path, Size: size, Stray: stray})
	if _, err := stream.ReadFile(file); err != nil {
		stream.Fail(err)
	}
	stream.Close()
	return nil
}
