package files

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// folder is a folder whose files are read.
type folder struct {
	resolved string      // its path without links
	info     fs.FileInfo // as of the last listing
	due      time.Time   // when to list it again, even if it looks the same
}

// A folder is listed again after a few seconds, and a large one less often. Its time
// of change may be too coarse to rely on until it is settledAfter old.
const (
	listEvery    = 4 * time.Second
	listPerEntry = 5 * time.Millisecond
	settledAfter = 2 * time.Second
)

// lookInFolder reads the files under path that are new, if it may have any.
func (fw *follower) lookInFolder(path string, info fs.FileInfo) error {
	known := fw.folders[path]
	if known != nil && os.SameFile(info, known.info) && info.ModTime().Equal(known.info.ModTime()) && time.Now().Before(known.due) {
		return nil
	}
	resolved, err := realPath(path)
	if err != nil {
		return err
	}
	var found finds
	err = fw.list(path, resolved, info, &found)
	if len(found.paths) > 0 {
		fw.sink.Expect(found.size)
	}
	for o := range fw.openAhead(found.paths) {
		fw.report(o.path, fw.take(o))
		if fw.ctx.Err() != nil {
			break
		}
	}
	return err
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// finds are new files, in order of their names.
type finds struct {
	paths []string
	size  int64
}

var errLoop = errors.New("it links to a folder that it is in, so it was left out")

// list finds what is new in a folder, and all that is in its new folders.
func (fw *follower) list(path, resolved string, info fs.FileInfo, found *finds) error {
	if name, ok := fw.realDirs[resolved]; ok && name != path {
		if above, err := realPath(filepath.Dir(path)); err == nil && !fw.named[path] && isInside(above, resolved) {
			return errLoop
		}
		return nil
	}
	if known := fw.folders[path]; known != nil && known.resolved != resolved {
		fw.dropFolder(path)
	}
	fw.watcher.watchFolder(resolved, path, fw.named[path] || time.Since(info.ModTime()) < finishedAfter)
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	rest := listEvery + time.Duration(len(entries))*listPerEntry
	if time.Since(info.ModTime()).Abs() < settledAfter {
		rest = settledAfter
	}
	fw.realDirs[resolved], fw.folders[path] = path, &folder{resolved, info, time.Now().Add(rest)}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if fw.files[child] == nil && fw.folders[child] == nil && !fw.taken[child] && fw.ctx.Err() == nil {
			fw.report(child, fw.find(child, filepath.Join(resolved, entry.Name()), found))
		}
	}
	return nil
}

// find adds an entry of a folder to found, if it is one to read.
func (fw *follower) find(path, resolved string, found *finds) error {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if info, err = os.Stat(path); err == nil {
			resolved, err = realPath(path)
			fw.watcher.watchPath(path)
		}
	}
	switch {
	case isGone(err):
		return nil
	case err != nil, fw.isLeftOut(path, info):
		return err
	case info.IsDir():
		return fw.list(path, resolved, info, found)
	}
	found.paths, found.size = append(found.paths, path), found.size+info.Size()
	return nil
}

// isLeftOut reports whether an entry of a folder is passed over.
func (fw *follower) isLeftOut(path string, info fs.FileInfo) bool {
	const separator = string(filepath.Separator)
	for _, s := range fw.choosy {
		if below, ok := strings.CutPrefix(path, filepath.Clean(s.Path)+separator); ok && !s.Wants(strings.Split(below, separator), info.IsDir()) {
			return true
		}
	}
	name := filepath.Base(path)
	if info.IsDir() {
		// Claude Code saves what its tools printed, which may be anything, under a session's UUID.
		toolResults := name == "tool-results" && strings.Count(filepath.Base(filepath.Dir(path)), "-") == 4
		return strings.HasPrefix(name, ".") || name == "node_modules" || toolResults
	}
	return isPipe(info) || isTemporary(name)
}

// isTemporary reports whether a name is that of a file on its way to replacing
// another, or of one that belongs to a database.
func isTemporary(name string) bool {
	suffixes := []string{".tmp", ".temp", ".part", ".partial", ".crdownload", ".swp", "~", "-wal", "-shm", "-journal"}
	python := len(name) == len("tmp12345678") && strings.HasPrefix(name, "tmp") && !strings.Contains(name, ".")
	numbered := strings.HasSuffix(strings.TrimRight(name, "0123456789abcdef.-_"), ".tmp")
	return python || numbered || strings.HasPrefix(name, ".tmp") ||
		slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isInside(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// dropFolder forgets a folder that is gone, and those in it. Its files are found
// to be gone, or elsewhere, in their own time.
func (fw *follower) dropFolder(path string) {
	if fw.folders[path] == nil {
		return
	}
	for name, known := range fw.folders {
		if isInside(name, path) {
			fw.watcher.unwatch(known.resolved, name)
			delete(fw.realDirs, known.resolved)
			delete(fw.folders, name)
		}
	}
}

// Files are opened a batch at a time, several batches at once, which hides the wait
// for a cold disk or a network.
const (
	openBatch   = 8
	openBatches = 8
)

// openAhead opens paths in the background, and yields them in order.
func (fw *follower) openAhead(paths []string) iter.Seq[opened] {
	return func(yield func(opened) bool) {
		var batches []chan []opened
		wanted := true
		for next := 0; len(batches) > 0 || wanted && next < len(paths); {
			for ; wanted && next < len(paths) && len(batches) < openBatches; next += openBatch {
				batches = append(batches, fw.openInBackground(paths[next:min(next+openBatch, len(paths))]))
			}
			for _, o := range <-batches[0] {
				if wanted {
					wanted = yield(o)
				} else if o.err == nil {
					_ = o.handle.Close()
				}
			}
			batches = batches[1:]
		}
	}
}

func (fw *follower) openInBackground(paths []string) chan []opened {
	done := make(chan []opened, 1)
	go fw.sink.Guard(func() {
		batch := make([]opened, 0, len(paths))
		defer func() { done <- batch }()
		for _, path := range paths {
			batch = append(batch, open(path))
		}
	})
	return done
}
