// Package files reads files and folders, and follows them as they change.
//
// File system events only say which paths to check, never what happened. One function,
// check, compares a path with what is known about it and reads what is new. The first
// reading, events and a timer all call it.
//
//	files.go        takes an input, and runs the loop
//	check.go        what has become of a path: grown, cut short, renamed, replaced
//	file.go         one file, and how far it has been read
//	fingerprint.go  whether a file still holds what was read
//	rotation.go     goes on reading a file that was renamed, replaced or deleted
//	folder.go       finds the files of a folder
//	skip.go         which entries of a folder are not read
//	pick.go         lets an input choose among the rest, and order them
//	openahead.go    opens a folder's files in the background
//	pipe.go         named pipes and devices
//	poll.go         which paths the timer and events check
//	watch.go        turns events into paths to check
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// Source reads a file, a named pipe, or every file under a folder.
type Source struct {
	Path string
	// Database returns the source of a file that is queried rather than read, given
	// its first bytes, or nil for any other.
	Database func(path string, head []byte, stray bool) pipeline.Source
	// Wants, if set, chooses among the files and folders under Path, by their path below it.
	Wants func(names []string, isFolder bool) bool
	// Picker, if set, chooses among the files that are wanted. Without one, all are read in order of name.
	Picker Picker
}

// follower holds all the files of a session, so that none is read twice and one
// watcher serves them all. Every method but loop, add and locked needs mu to be held.
type follower struct {
	mu           sync.Mutex
	ctx          context.Context
	sink         *pipeline.Sink
	database     func(path string, head []byte, stray bool) pipeline.Source
	watcher      *watcher // nil if there are no events
	looping      bool     // some source is running the loop
	keepsHandles bool     // files may stay open between readings

	inputs     map[string]bool // the paths that the user gave as inputs
	unresolved map[string]bool // the inputs that are not known to be a file, which every poll checks
	missing    map[string]bool // the inputs that do not exist yet

	files    map[string]*file // by path
	byID     map[identity]*file
	folders  map[string]*folder // by path
	realDirs map[string]string  // the path that each folder is read under, by its path without links

	excluded   map[string]bool // paths that are not read here: pipes, databases and our own output
	reported   map[string]bool // paths whose failure the user has been told of
	filtered   []Source        // the inputs that want only some of their files
	ownOutputs []fs.FileInfo   // the files that this program writes

	active  []*file // the files that changed last, which keep their handles
	rotated []*file // the files that have lost their name, but may still be written to

	fileQueue, folderQueue pollQueue
}

// Read implements pipeline.Source. When following, the first Source of a session stays to
// run the loop for all of them, and the others return after their first reading.
func (s Source) Read(ctx context.Context, sink *pipeline.Sink) error {
	fw := pipeline.Shared[follower](sink)
	runsLoop, err := fw.add(ctx, sink, s)
	if runsLoop {
		defer fw.locked(fw.stop)
		sink.CaughtUp()
		fw.loop()
	}
	return err
}

// IgnoreWrites returns a source that adds nothing, but says that this program writes to path
// from here on. What it writes is not read back out of a followed folder.
func IgnoreWrites(path string) pipeline.Source {
	return pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		fw := pipeline.Shared[follower](sink)
		fw.locked(func() { fw.ownOutputs = append(fw.ownOutputs, info) })
		return nil
	})
}

// add reads an input as it stands, and reports whether the caller is to run the loop.
func (fw *follower) add(ctx context.Context, sink *pipeline.Sink, s Source) (runsLoop bool, err error) {
	fw.mu.Lock()
	defer fw.mu.Unlock()
	if fw.sink == nil {
		fw.start(ctx, sink, s)
	}
	if s.Wants != nil || s.Picker != nil {
		fw.filtered = append(fw.filtered, s)
	}
	path := filepath.Clean(s.Path)
	info, err := os.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case s.Path == "":
		return false, errors.New("an input's name is empty; is a variable not set?")
	case missing && !sink.Following():
		return false, fmt.Errorf("%s: no such file or folder; check the path, or try tracewalk demo", s.Path)
	case missing: // it is waited for
	case err != nil:
		return false, fmt.Errorf("%s: %w", s.Path, withoutPath(err))
	case isPipe(info):
		fw.takePipe(path)
		return false, nil
	case info.IsDir():
		sink.ReportEmpty(fmt.Errorf("%s: no traces in this folder; see tracewalk help formats", s.Path))
	}
	runsLoop = sink.Following() && !fw.looping
	if runsLoop {
		fw.looping = true
		fw.watcher = newWatcher(sink)
	}
	if err := fw.addInput(path, info); err != nil {
		if runsLoop {
			fw.stop()
		}
		return false, fmt.Errorf("%s: %w", s.Path, withoutPath(err))
	}
	return runsLoop, nil
}

// start prepares the follower, when the first source of the session arrives.
func (fw *follower) start(ctx context.Context, sink *pipeline.Sink, s Source) {
	fw.ctx = ctx
	fw.sink = sink
	fw.database = s.Database
	fw.keepsHandles = holdsHandles
	fw.inputs = map[string]bool{}
	fw.unresolved = map[string]bool{}
	fw.missing = map[string]bool{}
	fw.excluded = map[string]bool{}
	fw.reported = map[string]bool{}
	fw.files = map[string]*file{}
	fw.byID = map[identity]*file{}
	fw.folders = map[string]*folder{}
	fw.realDirs = map[string]string{}
	// Reading back what is redirected into a followed folder would never end.
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := output.Stat(); err == nil && info.Mode().IsRegular() {
			fw.ownOutputs = append(fw.ownOutputs, info)
		}
	}
}

// addInput reads an input, whose info is nil if it does not exist.
func (fw *follower) addInput(path string, info fs.FileInfo) error {
	fw.inputs[path] = true
	fw.watcher.watchPath(path)
	if f := fw.files[path]; f != nil && f.stream.Refused() {
		fw.forget(path) // it was given up as a file of a folder, and as an input it is tried again
	}
	if info == nil || info.IsDir() {
		fw.unresolved[path] = true
	} else {
		fw.sink.Expect(info.Size())
	}
	err := fw.check(path)
	if f := fw.files[path]; f != nil {
		f.stream.ReportIfEmpty()
	}
	return err
}

const (
	pollEvery = 250 * time.Millisecond
	// eventPause is the pause after events, so that a busy writer's next ones make a single reading.
	eventPause = 8 * time.Millisecond
)

func (fw *follower) loop() {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-fw.ctx.Done():
			return
		case <-ticker.C:
			fw.locked(fw.poll)
		case <-fw.watcher.woken():
			fw.locked(fw.checkEvents)
			time.Sleep(eventPause)
		}
	}
}

func (fw *follower) locked(work func()) {
	fw.mu.Lock()
	defer fw.mu.Unlock()
	work()
}

func (fw *follower) stop() {
	fw.watcher.close()
	fw.watcher = nil
	for _, f := range slices.Concat(fw.active, fw.rotated) {
		f.closeHandle()
	}
}

// report tells of a path that cannot be read, once.
func (fw *follower) report(path string, err error) {
	if err != nil && !fw.reported[path] && fw.ctx.Err() == nil {
		fw.reported[path] = true
		fw.sink.Report(path, withoutPath(err))
	}
}

// withoutPath is an error without the path and the system call, as messages name the path themselves.
func withoutPath(err error) error {
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err
	}
	return err
}
