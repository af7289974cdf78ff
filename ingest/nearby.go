package ingest

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// Nearby only glances around, since it may be called in a home folder.
const (
	glanceTime  = 500 * time.Millisecond // to list files, and again to look into them
	glanceDepth = 3
	glanceBytes = 256 << 10
)

// Found is a file that holds traces.
type Found struct {
	Path    string // from the working directory
	Changed time.Time
	Formats []string
}

// Nearby finds up to most trace files in or just below the working directory, the
// nearest first and then the newest.
func Nearby(ctx context.Context, most int) (found []Found) {
	files, deadline := filesNearby(), time.Now().Add(glanceTime)
	for _, file := range files {
		if len(found) == most || time.Now().After(deadline) {
			break
		}
		if file.Formats = formatsOf(ctx, file.Path); len(file.Formats) > 0 {
			found = append(found, file)
		}
	}
	return found
}

// filesNearby lists files, the nearest first and then the newest.
func filesNearby() (files []Found) {
	folders, deadline := []string{"."}, time.Now().Add(glanceTime)
	for range glanceDepth {
		first, level := len(files), folders
		folders = nil
		for _, folder := range level {
			if time.Now().After(deadline) {
				break
			}
			entries, _ := os.ReadDir(folder) // a folder that cannot be read has nothing to offer
			for _, entry := range slices.DeleteFunc(entries, isClutter) {
				path := filepath.Join(folder, entry.Name())
				if entry.IsDir() {
					folders = append(folders, path)
				} else if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && looksLikeData(path) {
					files = append(files, Found{Path: path, Changed: info.ModTime()})
				}
			}
		}
		slices.SortFunc(files[first:], func(a, b Found) int { return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Path, b.Path)) })
	}
	return files
}

// isClutter leaves out hidden folders too, which is where the coding agents' stores are.
func isClutter(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") ||
		slices.Contains([]string{"node_modules", "venv", "vendor", "__pycache__", "Library", "AppData"}, entry.Name())
}

// looksLikeData leaves out code and documents, which may quote a trace but are none.
func looksLikeData(path string) bool {
	extensions := []string{"", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".log", ".txt", ".out", ".otlp", ".pb", ".gz", ".zst"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) || looksLikeDatabase(path)
}

func looksLikeDatabase(path string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, strings.ToLower(filepath.Ext(path)))
}

// formatsOf names the formats of the traces that a file starts with.
func formatsOf(ctx context.Context, path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	source := pipeline.Pipe(path, io.LimitReader(file, glanceBytes))
	if looksLikeDatabase(path) { // it is queried, so the glance ends by time and not by bytes
		if source, err = Open("."+string(filepath.Separator)+path, Environment{}); err != nil {
			return nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	return Load(ctx, pipeline.Options{}, source).Formats
}
