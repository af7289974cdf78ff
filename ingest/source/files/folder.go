package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// folder is a folder whose files are read.
type folder struct {
	resolved    string      // its path without links
	info        fs.FileInfo // as of the last listing
	nextListing time.Time   // when to list it again, even if it looks the same
}

// A folder is listed again after a few seconds, and a large one less often. Its time
// of change may be too coarse to rely on until it is settledAfter old.
const (
	listEvery    = 4 * time.Second
	listPerEntry = 5 * time.Millisecond
	settledAfter = 2 * time.Second
)

// needsListing reports whether the folder, which info describes now, may have new entries.
func (f *folder) needsListing(info fs.FileInfo) bool {
	changed := !os.SameFile(info, f.info) || !info.ModTime().Equal(f.info.ModTime())
	return changed || !time.Now().Before(f.nextListing)
}

// checkFolder reads the files under path that are new, if it may have any.
func (fw *follower) checkFolder(path string, info fs.FileInfo) error {
	known := fw.folders[path]
	if known != nil && !known.needsListing(info) {
		return nil
	}
	resolved, err := realPath(path)
	if err != nil {
		return err
	}
	var found []Entry
	err = fw.list(path, resolved, info, &found)
	fw.readFound(path, found)
	return err
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

var errLoop = errors.New("it links to a folder that it is in, so it was left out")

// list finds what is new in a folder, and all that is in its new folders.
func (fw *follower) list(path, resolved string, info fs.FileInfo, found *[]Entry) error {
	if name, ok := fw.realDirs[resolved]; ok && name != path {
		// The folder is already read under another name, so a link led here.
		above, err := realPath(filepath.Dir(path))
		if err == nil && !fw.inputs[path] && isInside(above, resolved) {
			return errLoop
		}
		return nil
	}
	if known := fw.folders[path]; known != nil && known.resolved != resolved {
		fw.dropFolder(path)
	}
	active := fw.inputs[path] || time.Since(info.ModTime()) < finishedAfter
	fw.watcher.watchFolder(resolved, path, active)
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	rest := listEvery + time.Duration(len(entries))*listPerEntry
	if time.Since(info.ModTime()).Abs() < settledAfter {
		rest = settledAfter
	}
	fw.realDirs[resolved] = path
	fw.folders[path] = &folder{resolved: resolved, info: info, nextListing: time.Now().Add(rest)}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		isKnown := fw.files[child] != nil || fw.folders[child] != nil || fw.excluded[child]
		if !isKnown && fw.ctx.Err() == nil {
			fw.report(child, fw.addEntry(child, filepath.Join(resolved, entry.Name()), found))
		}
	}
	return nil
}

// addEntry adds an entry of a folder to found, if it is one to read.
func (fw *follower) addEntry(path, resolved string, found *[]Entry) error {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = os.Stat(path)
		if err == nil {
			resolved, err = realPath(path)
			fw.watcher.watchPath(path)
		}
	}
	switch {
	case isGone(err):
		return nil
	case err != nil, fw.skips(path, info):
		return err
	case info.IsDir():
		return fw.list(path, resolved, info, found)
	}
	*found = append(*found, entryOf(path, info))
	return nil
}

func isInside(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// dropFolder forgets a folder that is gone, and the folders in it. Its files are left
// to later checks, which find them deleted or moved.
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
