package files

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A file is rotated when no path that is read leads to it any more: it was renamed,
// replaced or deleted. Its writer may still hold it open, so it is read for a while longer.

// forget notes that path no longer leads to its file. If no other path does, the file
// becomes a rotated one.
func (fw *follower) forget(path string) {
	f := fw.files[path]
	if f == nil {
		return
	}
	delete(fw.files, path)
	f.pathCount--
	if f.pathCount > 0 {
		return
	}
	fw.drain(f)
	fw.clearStall(f)
	f.changed = time.Now()
	fw.active = without(fw.active, f)
	fw.rotated = append(fw.rotated, f)
	if len(fw.rotated) > maxHandles {
		fw.retire(fw.rotated[0])
	}
}

// drain reads what is new in a file that its path no longer leads to. It reports whether
// the file still exists under another name.
func (fw *follower) drain(f *file) (renamed bool) {
	if f.handle == nil {
		if !fw.reopen(f) {
			return false
		}
		defer f.closeHandle()
	}
	info, err := f.handle.Stat()
	if err != nil {
		return false
	}
	if !f.unchanged(info) {
		fw.read(f, info)
	}
	return hasName(info)
}

// reopen gives a closed file a handle again, and reports whether it could. An input that
// was renamed is searched for once, in the folder where it was. Other files need no search,
// because listing their folder finds the new name.
func (fw *follower) reopen(f *file) bool {
	candidates := []string{f.path}
	if fw.inputs[f.path] && !f.searched {
		dir := filepath.Dir(f.path)
		entries, _ := os.ReadDir(dir) // a folder that is gone has no candidates
		for _, entry := range entries {
			candidates = append(candidates, filepath.Join(dir, entry.Name()))
		}
	}
	at := slices.IndexFunc(candidates, func(path string) bool { return leadsTo(path, f.info) })
	if at >= 0 && f.reopenAt(candidates[at]) {
		return true
	}
	f.searched = true
	return false
}

// reopenAt makes path the file's name and opens it, if it still holds what was read.
func (f *file) reopenAt(path string) bool {
	o := open(path)
	if o.err != nil {
		return false
	}
	f.handle = o.handle
	if !f.fingerprint.foundIn(o.handle) {
		f.closeHandle()
		return false
	}
	f.movedTo(path)
	return true
}

// movedTo notes that the file has been renamed.
func (f *file) movedTo(path string) {
	f.path = path
	f.stream.Moved(path)
}

// leadsTo reports whether path is a name of the file that info describes.
func leadsTo(path string, info os.FileInfo) bool {
	found, err := os.Stat(path)
	return err == nil && os.SameFile(found, info)
}

// retire stops reading a rotated file. Its last line is read even without a line end,
// since no more will come.
func (fw *follower) retire(f *file) {
	f.stream.Flush()
	f.closeHandle()
	fw.setIdentity(f, identity{})
	fw.rotated = without(fw.rotated, f)
}

// maxHandles is how many active files stay open, and also how many rotated ones.
const maxHandles = 24

// keepActive adds a file to those that every poll checks. If they are too many, the one
// that has gone longest without a change leaves.
func (fw *follower) keepActive(f *file) {
	if !fw.keepsHandles || !fw.sink.Following() {
		f.closeHandle()
	}
	if !fw.sink.Following() || slices.Contains(fw.active, f) {
		return
	}
	fw.active = append(fw.active, f)
	if len(fw.active) > maxHandles {
		idlest := slices.MinFunc(fw.active, func(a, b *file) int { return a.changed.Compare(b.changed) })
		idlest.closeHandle()
		fw.active = without(fw.active, idlest)
	}
}

func without(list []*file, f *file) []*file {
	return slices.DeleteFunc(list, func(other *file) bool { return other == f })
}
