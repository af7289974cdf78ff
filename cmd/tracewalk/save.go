package main

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/internal/statefolder"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// saver saves traces for the explorer, from any goroutine, and remembers where.
type saver struct {
	mu    sync.Mutex // is held while a file is written
	paths []string
}

func (s *saver) save(trace model.Trace) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path, err := saveTrace(trace)
	if err == nil {
		s.paths = append(s.paths, path)
	}
	return path, err
}

// close waits for a file that is being written, and names all the files, now that the screen is gone.
func (s *saver) close(cmd *cobra.Command) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range s.paths {
		warn(cmd, "saved, with content, to "+path)
	}
}

// saveTrace writes a trace with all its content to a new file in the state folder, which only
// its owner can read, and returns the file's path. It leaves no file if it fails.
func saveTrace(trace model.Trace) (string, error) {
	state, err := statefolder.Path()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(state, "saved")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, time.Now().Format("20060102-150405")+"-*.jsonl")
	if err != nil {
		return "", err
	}
	whole := redact.Copy{Selection: query.Only(trace.Snapshot(), trace), Privacy: privacy.Policy{Content: true}}
	if err := errors.Join(whole.Write(file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
