package files

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"
)

// check compares a path with what is known about it, and reads what is new.
func (fw *follower) check(path string) error {
	if fw.excluded[path] || fw.ctx.Err() != nil {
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
		return fw.checkFolder(path, info)
	case isPipe(info):
		if fw.inputs[path] {
			fw.takePipe(path)
		}
		return nil
	case f != nil && !f.needsReading(info):
		return nil
	case f == nil && !fw.inputs[path] && fw.pickerOf(path) != nil:
		fw.readFound(path, []Entry{entryOf(path, info)})
		return nil
	}
	return fw.readOpened(open(path))
}

// needsReading reports whether f's path, which info describes, has changed and may be read now.
func (f *file) needsReading(info fs.FileInfo) bool {
	changed := !os.SameFile(info, f.info) || !f.unchanged(info)
	return changed && !time.Now().Before(f.nextReading)
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// noteWaiting shows or clears the status that an input does not exist yet. info is nil if it does not.
func (fw *follower) noteWaiting(path string, info fs.FileInfo) {
	if !fw.inputs[path] || !fw.sink.Following() {
		return
	}
	switch missing := info == nil; {
	case missing && !fw.missing[path]:
		fw.missing[path] = true
		fw.unresolved[path] = true
		fw.sink.SetStatus(path, "waiting for "+path)
	case !missing && fw.missing[path]:
		delete(fw.missing, path)
		fw.sink.SetStatus(path, "")
	}
	if fw.unresolved[path] {
		fw.watcher.watchPath(path) // a folder above it may have appeared, or a link changed
	}
}

// readOpened reads a file that was just opened, and takes over its handle.
func (fw *follower) readOpened(o openedFile) error {
	path := o.path
	if o.err != nil {
		if isGone(o.err) {
			return nil
		}
		return o.err
	}
	if fw.exclude(path, o) {
		return nil
	}
	delete(fw.unresolved, path)
	old := fw.files[path]
	f := fw.fileAt(path, o)
	if old != nil && old != f && fw.inputs[path] {
		fw.watcher.watchPath(path) // it may be a link that leads elsewhere now
	}
	f.closeHandle()
	f.handle = o.handle
	if f.info == nil || !f.unchanged(o.info) {
		fw.read(f, o.info)
	}
	f.info = o.info
	fw.keepActive(f)
	return nil
}

// exclude closes a file that is not to be read here, and reports whether it did. Such a file
// is our own output, a database, which gets a source of its own, or not a regular file.
func (fw *follower) exclude(path string, o openedFile) bool {
	isOwn := !fw.inputs[path] && slices.ContainsFunc(fw.ownOutputs, func(own fs.FileInfo) bool { return os.SameFile(own, o.info) })
	database := fw.database(path, o.head, !fw.inputs[path])
	if !isOwn && database == nil && o.info.Mode().IsRegular() {
		return false
	}
	// Closing a database later would drop the locks that its source has on it by then.
	_ = o.handle.Close()
	if isOwn {
		fw.excluded[path] = true
	} else if database != nil {
		fw.handOver(path, database)
	}
	return true
}

// fileAt returns the file that path leads to now: the one that it did before, one
// that is known by another name, or a new one.
func (fw *follower) fileAt(path string, o openedFile) *file {
	old := fw.files[path]
	if old != nil && os.SameFile(old.info, o.info) {
		return old
	}
	id := identify(o.handle, o.info)
	f := fw.byID[id]
	if f != nil && !fw.confirmIdentity(f, path, o) {
		f = nil
	}
	if old != nil {
		renamed := fw.drain(old)
		if f == nil && !renamed && old.fingerprint.foundIn(o.handle) {
			fw.setIdentity(old, id) // replaced by a longer copy of itself
			return old
		}
		fw.forget(path)
	}
	if f == nil {
		f = &file{path: path}
		if old != nil {
			f.replaced = old.stream
		}
		fw.setIdentity(f, id)
	}
	fw.files[path] = f
	f.pathCount++
	fw.rotated = without(fw.rotated, f)
	return f
}

// confirmIdentity reports whether an opened file with the identity of f really is f, since the system
// reuses the numbers of deleted files. If it is f under a new name, f goes by path from now on.
func (fw *follower) confirmIdentity(f *file, path string, o openedFile) bool {
	if fw.inputs[path] && f.stream.Refused() {
		return false // it was given up, and as an input it is tried again
	}
	if !f.fingerprint.foundIn(o.handle) {
		return false
	}
	if leadsTo(f.path, o.info) {
		return true
	}
	if f.fingerprint.offset == 0 && f.handle == nil {
		return false // nothing was read and no handle is held, so it may as well be a new file
	}
	f.movedTo(path)
	return true
}

func (fw *follower) setIdentity(f *file, id identity) {
	if fw.byID[f.id] == f {
		delete(fw.byID, f.id)
	}
	f.id = id
	if id != (identity{}) {
		fw.byID[id] = f
	}
}
