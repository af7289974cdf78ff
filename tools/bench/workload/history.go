package workload

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// WriteHistory generates a Claude Code folder with about so many calls. Its sessions are spread
// evenly over some days, of which the last ends now, and each file is dated as its last line.
func WriteHistory(folder string, calls, days int, now time.Time) (Written, error) {
	const spansInTenCalls = 21
	input, err := Find("claude")
	if err != nil {
		return Written{}, err
	}
	written, err := input.Write(folder, calls*spansInTenCalls/10, 1)
	paths, _ := filepath.Glob(filepath.Join(folder, "projects", "*", "*.jsonl"))
	for i, path := range paths {
		age := time.Duration(days) * 24 * time.Hour / time.Duration(len(paths)) * time.Duration(i)
		err = errors.Join(err, moveSession(path, now.Add(-age)))
	}
	return written, err
}

// moveSession shifts the times of a session's file, so that it ends at a given time.
func moveSession(path string, end time.Time) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// stampOf returns the bytes of the time that claudeSessions ends each line with.
	stampOf := func(line []byte) []byte {
		line = bytes.TrimSuffix(line, []byte("\"}\n"))
		return line[len(line)-len(timestamp(end)):]
	}
	last, err := time.Parse(time.RFC3339, string(stampOf(data)))
	if err != nil {
		return err
	}
	for line := range bytes.Lines(data) {
		at, _ := time.Parse(time.RFC3339, string(stampOf(line)))
		copy(stampOf(line), timestamp(at.Add(end.Sub(last)).UTC()))
	}
	return errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, end, end))
}
