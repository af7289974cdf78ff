package files

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// forget says that path no longer leads to its file.
func (fw *follower) forget(path string) {
	f := fw.files[path]
	if f == nil {
		return
	}
	delete(fw.files, path)
	if f.names--; f.names > 0 {
		return
	}
	fw.drain(f)
	fw.unstall(f)
	f.changed = time.Now()
	fw.active, fw.departed = without(fw.active, f), append(fw.departed, f)
	if len(fw.departed) > maxHandles {
		fw.retire(fw.departed[0])
	}
}

// drain reads what was written to a file that has lost its name, and reports whether
// it has another.
func (fw *follower) drain(f *file) (renamed bool) {
	if f.handle == nil {
		if !fw.reopen(f) {
			return false
		}
		defer f.release()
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

// reopen finds a file that has no handle. An input that was renamed is looked for
// beside where it was; in a folder it turns up by itself.
func (fw *follower) reopen(f *file) bool {
	paths := []string{f.path}
	if dir := filepath.Dir(f.path); fw.named[f.path] && !f.sought {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !os.SameFile(info, f.info) {
			continue
		}
		o := open(path)
		if o.err != nil {
			break
		}
		if f.handle = o.handle; !f.marks.foundIn(o.handle) {
			f.release()
			break
		}
		f.path = path
		f.stream.Moved(path)
		return true
	}
	f.sought = true
	return false
}

// retire stops reading a departed file, whose last line is whole now if it ever will be.
func (fw *follower) retire(f *file) {
	f.stream.Flush()
	f.release()
	fw.setIdentity(f, identity{})
	fw.departed = without(fw.departed, f)
}

// maxHandles is how many files stay open, of the active ones and of the departed.
const maxHandles = 24

// keepActive puts a file among those that are polled most, in place of the one that
// has been still for longest.
func (fw *follower) keepActive(f *file) {
	if !fw.holding || !fw.sink.Following() {
		f.release()
	}
	if !fw.sink.Following() || slices.Contains(fw.active, f) {
		return
	}
	if fw.active = append(fw.active, f); len(fw.active) > maxHandles {
		idlest := slices.MinFunc(fw.active, func(a, b *file) int { return a.changed.Compare(b.changed) })
		idlest.release()
		fw.active = without(fw.active, idlest)
	}
}

func without(list []*file, f *file) []*file {
	return slices.DeleteFunc(list, func(other *file) bool { return other == f })
}
