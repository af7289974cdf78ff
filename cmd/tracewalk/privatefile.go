package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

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
	// An interruption closes the file, which makes the next write fail.
	cancelClose := context.AfterFunc(ctx, func() { _ = file.Close() })
	defer cancelClose()
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(ctx.Err(), fmt.Errorf("%s was not written: %w", path, err))
	}
	return os.Rename(file.Name(), path)
}
