package files

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A poll looks at the active files, and at only so many of the other paths, so that
// ten thousand of them cost no more than a hundred.
const (
	filesPerPoll   = 100
	foldersPerPoll = 50
	// departedFor is how long a file is read on after it has lost its name and gone still.
	departedFor = time.Minute
)

// rota takes turns through a set of paths.
type rota struct{ left []string }

// next returns up to n paths. When all have had their turn it starts on all again.
func (r *rota) next(n int, all iter.Seq[string]) []string {
	if len(r.left) == 0 {
		r.left = slices.Sorted(all)
	}
	turn := r.left[:min(n, len(r.left))]
	r.left = r.left[len(turn):]
	return turn
}

// poll finds the changes that no event told of. Some mounts never send any.
func (fw *follower) poll() {
	paths := slices.Concat(
		fw.folderRota.next(foldersPerPoll, maps.Keys(fw.folders)),
		fw.fileRota.next(filesPerPoll, maps.Keys(fw.files)))
	for _, f := range fw.active {
		paths = append(paths, f.path)
		fw.noteStall(f)
	}
	fw.lookAt(slices.AppendSeq(paths, maps.Keys(fw.unsure)))
}

// lookAtEvents looks at the paths that events have named, or at all if some were lost.
func (fw *follower) lookAtEvents() {
	paths, lost := fw.watcher.take()
	if lost {
		paths = slices.AppendSeq(slices.AppendSeq(paths, maps.Keys(fw.files)), maps.Keys(fw.folders))
	}
	for _, path := range paths {
		if known := fw.folders[path]; known != nil {
			known.due = time.Time{} // it may be a new folder with the old one's number
		}
	}
	fw.lookAt(slices.AppendSeq(paths, maps.Keys(fw.waiting)))
}

func (fw *follower) lookAt(paths []string) {
	for _, f := range slices.Clone(fw.departed) {
		if fw.drain(f); time.Since(f.changed) > departedFor {
			fw.retire(f)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if fw.wants(path) {
			fw.lookAgain(path)
		}
	}
}

// wants reports whether a path is one that is read, or a new one to read in a folder.
func (fw *follower) wants(path string) bool {
	if fw.named[path] || fw.files[path] != nil || fw.folders[path] != nil {
		return true
	}
	if fw.folders[filepath.Dir(path)] == nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !fw.isLeftOut(path, info)
}
