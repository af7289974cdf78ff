package files

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"
)

// look compares a path with what is known about it, and reads what is new.
func (fw *follower) look(path string) error {
	if fw.taken[path] || fw.ctx.Err() != nil {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil && !isGone(err) {
		return err
	}
	f := fw.files[path]
	if err != nil || !info.IsDir() {
		fw.dropFolder(path)
	}
	if err != nil || !info.Mode().IsRegular() {
		fw.forget(path)
	}
	fw.noteWaiting(path, info)
	switch {
	case err != nil:
		return nil
	case info.IsDir():
		return fw.lookInFolder(path, info)
	case isPipe(info):
		if fw.named[path] {
			fw.takePipe(path)
		}
		return nil
	case f != nil && (os.SameFile(info, f.info) && f.unchanged(info) || time.Now().Before(f.notTill)):
		return nil
	}
	return fw.take(open(path))
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// lookAgain is look for after the start, when a path that cannot be read ends nothing.
func (fw *follower) lookAgain(path string) { fw.report(path, fw.look(path)) }

// noteWaiting shows whether an input is there. Its info is nil if not.
func (fw *follower) noteWaiting(path string, info fs.FileInfo) {
	if !fw.named[path] || !fw.sink.Following() {
		return
	}
	switch missing := info == nil; {
	case missing == fw.waiting[path]:
	case missing:
		fw.waiting[path], fw.unsure[path] = true, true
		fw.sink.SetStatus(path, "waiting for "+path)
	default:
		delete(fw.waiting, path)
		fw.sink.SetStatus(path, "")
	}
	if fw.unsure[path] {
		fw.watcher.watchPath(path) // a folder on the way may have come, or a link changed
	}
}

// take reads a file that was just opened, and takes over its handle.
func (fw *follower) take(o opened) error {
	path := o.path
	if o.err != nil {
		if isGone(o.err) {
			return nil
		}
		return o.err
	}
	if fw.leave(path, o) {
		return nil
	}
	delete(fw.unsure, path)
	old := fw.files[path]
	f := fw.fileAt(path, o)
	if old != nil && old != f && fw.named[path] {
		fw.watcher.watchPath(path) // it may be a link that leads elsewhere now
	}
	f.release()
	f.handle = o.handle
	if f.info == nil || !f.unchanged(o.info) {
		fw.read(f, o.info)
	}
	f.info = o.info
	fw.keepActive(f)
	return nil
}

// leave closes a file that is not ours to read, and reports whether it was such a one.
func (fw *follower) leave(path string, o opened) bool {
	isOwn := !fw.named[path] && slices.ContainsFunc(fw.own, func(own fs.FileInfo) bool { return os.SameFile(own, o.info) })
	database := fw.database(path, o.head, !fw.named[path])
	if !isOwn && database == nil && o.info.Mode().IsRegular() {
		return false
	}
	// Closing a database later would drop the locks that its source has on it by then.
	_ = o.handle.Close()
	if isOwn {
		fw.taken[path] = true
	} else if database != nil {
		fw.handOver(path, database)
	}
	return true
}

// fileAt returns the file that path leads to now: the one that it did before, one
// that is known by another name, or a new one.
func (fw *follower) fileAt(path string, o opened) *file {
	old := fw.files[path]
	if old != nil && os.SameFile(old.info, o.info) {
		return old
	}
	id := identify(o.handle, o.info)
	f := fw.byID[id]
	if f != nil && !fw.isStill(f, path, o) {
		f = nil
	}
	if old != nil {
		if renamed := fw.drain(old); f == nil && !renamed && old.marks.foundIn(o.handle) {
			fw.setIdentity(old, id) // replaced by a longer copy of itself
			return old
		}
		fw.forget(path)
	}
	if f == nil {
		f = &file{path: path}
		if old != nil {
			f.before = old.stream
		}
		fw.setIdentity(f, id)
	}
	fw.files[path] = f
	f.names++
	fw.departed = without(fw.departed, f)
	return f
}

// isStill reports whether a file that has the number of f is f, as numbers are reused.
// If f has been renamed, it goes by path from now on.
func (fw *follower) isStill(f *file, path string, o opened) bool {
	if fw.named[path] && f.stream.Refused() || !f.marks.foundIn(o.handle) {
		return false
	}
	if info, err := os.Stat(f.path); err == nil && os.SameFile(info, o.info) {
		return true
	}
	if f.marks.offset == 0 && f.handle == nil {
		return false // nothing tells it from a new file
	}
	f.path = path
	f.stream.Moved(path)
	return true
}

func (fw *follower) setIdentity(f *file, id identity) {
	if fw.byID[f.id] == f {
		delete(fw.byID, f.id)
	}
	if f.id = id; id != (identity{}) {
		fw.byID[id] = f
	}
}
