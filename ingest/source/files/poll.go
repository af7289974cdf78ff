package files

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A poll checks the active files, and only so many of the other paths, so that
// ten thousand of them cost no more than a hundred.
const (
	filesPerPoll   = 100
	foldersPerPoll = 50
	// rotatedFor is how long a rotated file is still checked after its last change.
	rotatedFor = time.Minute
)

// pollQueue spreads the checking of many paths over several polls.
type pollQueue struct{ left []string }

// next returns up to n paths. When all have had their turn it starts on all again.
func (q *pollQueue) next(n int, all iter.Seq[string]) []string {
	if len(q.left) == 0 {
		q.left = slices.Sorted(all)
	}
	turn := q.left[:min(n, len(q.left))]
	q.left = q.left[len(turn):]
	return turn
}

// poll finds the changes that no event told of. Some mounts never send any.
func (fw *follower) poll() {
	paths := slices.Concat(
		fw.folderQueue.next(foldersPerPoll, maps.Keys(fw.folders)),
		fw.fileQueue.next(filesPerPoll, maps.Keys(fw.files)))
	for _, f := range fw.active {
		paths = append(paths, f.path)
		fw.noteStall(f)
	}
	fw.checkPaths(slices.AppendSeq(paths, maps.Keys(fw.unresolved)))
}

// checkEvents checks the paths that events have named, or every path if events were lost.
func (fw *follower) checkEvents() {
	paths, lost := fw.watcher.takeChanges()
	if lost {
		paths = slices.AppendSeq(paths, maps.Keys(fw.files))
		paths = slices.AppendSeq(paths, maps.Keys(fw.folders))
	}
	for _, path := range paths {
		if known := fw.folders[path]; known != nil {
			known.nextListing = time.Time{} // it may be a new folder with the old one's number
		}
	}
	fw.checkPaths(slices.AppendSeq(paths, maps.Keys(fw.missing)))
}

// checkPaths reads what is new in the rotated files, and then checks paths. A path that cannot
// be read is reported, and does not stop the others.
func (fw *follower) checkPaths(paths []string) {
	for _, f := range slices.Clone(fw.rotated) {
		fw.drain(f)
		if time.Since(f.changed) > rotatedFor {
			fw.retire(f)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if fw.wants(path) {
			fw.report(path, fw.check(path))
		}
	}
}

// wants reports whether a path is one that is read, or a new one to read in a folder.
func (fw *follower) wants(path string) bool {
	if fw.inputs[path] || fw.files[path] != nil || fw.folders[path] != nil {
		return true
	}
	if fw.folders[filepath.Dir(path)] == nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !fw.skips(path, info)
}
