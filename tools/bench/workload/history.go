package workload

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// WriteHistory generates a Claude Code folder with about so many calls. Its sessions are spread
// evenly over some days, of which the last ends now, and each file is dated as its last line.
func WriteHistory(folder string, calls, days int, now time.Time) (Written, error) {
	const spansInTenCalls = 21
	return addSessions(folder, calls*spansInTenCalls/10, 1, time.Duration(days)*day, now)
}

const day = 24 * time.Hour

// LastDay is the start of the last day of the input "claude-month".
var LastDay = time.Date(2026, time.October, 30, 0, 0, 0, 0, time.UTC)

// writeMonth generates a Claude Code folder of 30 days. Its totals are those of LastDay alone,
// whose sessions end in the afternoon, and so lie wholly within it.
func writeMonth(folder string, spans int, seed uint64) (Written, error) {
	const days = 30
	before, errBefore := addSessions(folder, spans-spans/days, seed+1, (days-1)*day, LastDay.Add(-time.Hour))
	last, errLast := addSessions(folder, max(spans/days, 1), seed, day/2, LastDay.Add(day-time.Second))
	return Written{Bytes: before.Bytes + last.Bytes, Totals: last.Totals}, errors.Join(errBefore, errLast)
}

// addSessions adds sessions to a Claude Code folder, which end evenly over a period up to end.
func addSessions(folder string, spans int, seed uint64, period time.Duration, end time.Time) (Written, error) {
	pattern := filepath.Join(folder, "projects", "*", "*.jsonl")
	earlier, _ := filepath.Glob(pattern)
	written, err := Input{options: turns, render: claudeSessions}.Write(folder, spans, seed)
	paths, _ := filepath.Glob(pattern)
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(earlier, path) })
	for i, path := range paths {
		age := period / time.Duration(len(paths)) * time.Duration(i)
		err = errors.Join(err, moveSession(path, end.Add(-age)))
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
