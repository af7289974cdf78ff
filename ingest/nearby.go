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

// Nearby may be called in a home folder, so its search is limited.
const (
	nearbyTime  = 500 * time.Millisecond // to list files, and again to look into them
	nearbyDepth = 3                      // levels of folders
	nearbyBytes = 256 << 10              // of each file
)

// NearbyFile is a file that holds traces.
type NearbyFile struct {
	Path    string // from the working directory
	Changed time.Time
	Formats []string
}

// Nearby finds up to most trace files in or just below the working directory, the
// nearest first and then the newest.
func Nearby(ctx context.Context, most int) (found []NearbyFile) {
	files := filesNearby()
	deadline := time.Now().Add(nearbyTime)
	for _, file := range files {
		if len(found) == most || time.Now().After(deadline) {
			break
		}
		file.Formats = formatsOf(ctx, file.Path)
		if len(file.Formats) > 0 {
			found = append(found, file)
		}
	}
	return found
}

// filesNearby lists files, the nearest first and then the newest.
func filesNearby() (files []NearbyFile) {
	deadline := time.Now().Add(nearbyTime)
	folders := []string{"."}
	for range nearbyDepth {
		var level []NearbyFile
		var below []string
		for _, folder := range folders {
			if time.Now().After(deadline) {
				break
			}
			found, subfolders := listFolder(folder)
			level = append(level, found...)
			below = append(below, subfolders...)
		}
		slices.SortFunc(level, func(a, b NearbyFile) int { return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Path, b.Path)) })
		files = append(files, level...)
		folders = below
	}
	return files
}

// listFolder returns what is worth looking into in a folder.
func listFolder(folder string) (files []NearbyFile, subfolders []string) {
	entries, _ := os.ReadDir(folder) // a folder that cannot be read has nothing to offer
	for _, entry := range slices.DeleteFunc(entries, isClutter) {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			subfolders = append(subfolders, path)
		} else if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && looksLikeData(path) {
			files = append(files, NearbyFile{Path: path, Changed: info.ModTime()})
		}
	}
	return files, subfolders
}

// isClutter reports whether an entry is hidden or holds libraries. The logs of coding agents
// are in hidden folders, and are offered by Stores.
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
	source := pipeline.Pipe(path, io.LimitReader(file, nearbyBytes))
	if looksLikeDatabase(path) { // it is queried, so only time limits the look
		source, err = Open("."+string(filepath.Separator)+path, Environment{})
		if err != nil {
			return nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, nearbyTime)
	defer cancel()
	return Load(ctx, pipeline.Options{}, source).Formats
}
