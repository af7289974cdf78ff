package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tracewalk/tracewalk/ingest"
)

// refuseToOverwrite fails if output, where "-" is standard output, is a file that the
// inputs include under any name.
func refuseToOverwrite(output string, inputs []string) error {
	target, err := os.Stat(output)
	files := foldersAbove(output)
	if output == "-" {
		target, err = os.Stdout.Stat()
		output, files = "standard output", nil
	}
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	files = append(files, target)
	for _, input := range inputFiles(inputs) {
		if slices.ContainsFunc(files, func(file os.FileInfo) bool { return os.SameFile(file, input) }) {
			return fmt.Errorf("%s is one of the inputs, which tracewalk never writes to; choose another file", output)
		}
	}
	return nil
}

func inputFiles(inputs []string) (files []os.FileInfo) {
	paths := slices.Clone(inputs)
	for _, input := range inputs {
		source, _ := ingest.Open(input, ingest.Environment{})
		if store, ok := source.(ingest.Store); ok {
			paths = append(paths, store.Paths...)
		}
	}
	if info, err := os.Stdin.Stat(); err == nil && (len(inputs) == 0 || slices.Contains(inputs, "-")) {
		files = append(files, info)
	}
	return append(files, statAll(paths)...)
}

// foldersAbove lists the folders that hold a file, both as named and past any links.
func foldersAbove(path string) []os.FileInfo {
	var folders []string
	resolved, _ := filepath.EvalSymlinks(path)
	for _, path := range []string{path, resolved} {
		for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return statAll(folders)
}

func statAll(paths []string) (files []os.FileInfo) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// writePrivateFile makes a file that only its owner can read. The file appears whole or not at all.
func writePrivateFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device is written to, not replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	file, err := os.CreateTemp(filepath.Dir(path), ".tracewalk-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	defer context.AfterFunc(ctx, func() { _ = file.Close() })() // fails the next write
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(ctx.Err(), fmt.Errorf("%s was not written: %w", path, err))
	}
	return os.Rename(file.Name(), path)
}
