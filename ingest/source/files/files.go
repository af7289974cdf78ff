// Package files reads files and folders, and follows them as they change.
//
// Nothing here trusts an event to say what happened. One function, look, compares a
// path with what is known about it and reads what is new. The first reading, events
// and a timer all call it:
//
//	files.go    takes an input, and runs the loop
//	look.go     what has become of a path: grown, cut short, renamed, replaced
//	file.go     one file, and how far it has been read
//	depart.go   reads on in a file that has lost its name
//	folder.go   finds the files of a folder
//	poll.go     which paths the timer looks at
//	watch.go    turns events into paths to look at
package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
}

// follower holds all the files of a session, so that none is read twice and one
// watcher serves them all.
type follower struct {
	mu       sync.Mutex
	ctx      context.Context
	sink     *pipeline.Sink
	database func(path string, head []byte, stray bool) pipeline.Source
	watcher  *watcher // nil without events
	looping  bool
	holding  bool // files may stay open between readings

	named    map[string]bool // the inputs
	unsure   map[string]bool // those that are not known to be a file
	waiting  map[string]bool // those that do not exist
	files    map[string]*file
	byID     map[identity]*file
	folders  map[string]*folder
	realDirs map[string]string // the name that each folder is read under, by its real path
	taken    map[string]bool   // not read here: pipes, databases and our own output
	reported map[string]bool
	choosy   []Source      // the inputs that want only some of their files
	own      []fs.FileInfo // what this program writes

	active   []*file // those that changed last, which keep their handles
	departed []*file // those that have lost their name, but may still be written to

	fileRota, folderRota rota
}

// Read implements pipeline.Source.
func (s Source) Read(ctx context.Context, sink *pipeline.Sink) error {
	fw := pipeline.Shared[follower](sink)
	loop, err := fw.add(ctx, sink, s)
	if loop {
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
		fw.locked(func() { fw.own = append(fw.own, info) })
		return nil
	})
}

// add reads an input as it stands, and reports whether the caller is to run the loop.
func (fw *follower) add(ctx context.Context, sink *pipeline.Sink, s Source) (loop bool, err error) {
	fw.mu.Lock()
	defer fw.mu.Unlock()
	if fw.sink == nil {
		fw.start(ctx, sink, s)
	}
	if s.Wants != nil {
		fw.choosy = append(fw.choosy, s)
	}
	path := filepath.Clean(s.Path)
	info, err := os.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case s.Path == "":
		return false, errors.New("an input's name is empty; is a variable not set?")
	case missing && !sink.Following():
		return false, fmt.Errorf("%s: no such file or folder; check the path, or try tracewalk demo", s.Path)
	case missing:
	case err != nil:
		return false, fmt.Errorf("%s: %w", s.Path, cause(err))
	case isPipe(info):
		fw.takePipe(path)
		return false, nil
	case info.IsDir():
		sink.ReportEmpty(fmt.Errorf("%s: no traces in this folder; see tracewalk help formats", s.Path))
	}
	if loop = sink.Following() && !fw.looping; loop {
		fw.looping, fw.watcher = true, newWatcher(sink)
	}
	if err = fw.addNamed(path, info); err != nil {
		if loop {
			fw.stop()
		}
		return false, fmt.Errorf("%s: %w", s.Path, cause(err))
	}
	return loop, nil
}

func (fw *follower) start(ctx context.Context, sink *pipeline.Sink, s Source) {
	fw.ctx, fw.sink, fw.database, fw.holding = ctx, sink, s.Database, holdsHandles
	fw.named, fw.unsure, fw.waiting = map[string]bool{}, map[string]bool{}, map[string]bool{}
	fw.taken, fw.reported = map[string]bool{}, map[string]bool{}
	fw.files, fw.byID = map[string]*file{}, map[identity]*file{}
	fw.folders, fw.realDirs = map[string]*folder{}, map[string]string{}
	// Reading back what is redirected into a followed folder would never end.
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := output.Stat(); err == nil && info.Mode().IsRegular() {
			fw.own = append(fw.own, info)
		}
	}
}

// addNamed reads an input, whose info is nil if it does not exist.
func (fw *follower) addNamed(path string, info fs.FileInfo) error {
	fw.named[path] = true
	fw.watcher.watchPath(path)
	if f := fw.files[path]; f != nil && f.stream.Refused() {
		fw.forget(path) // a folder gave up on it
	}
	if info == nil || info.IsDir() {
		fw.unsure[path] = true
	} else {
		fw.sink.Expect(info.Size())
	}
	err := fw.look(path)
	if f := fw.files[path]; f != nil {
		f.stream.Review()
	}
	return err
}

const (
	pollEvery = 250 * time.Millisecond
	// restFor gathers the events of a busy writer into one reading.
	restFor = 8 * time.Millisecond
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
			fw.locked(fw.lookAtEvents)
			time.Sleep(restFor)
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
	for _, f := range append(fw.active, fw.departed...) {
		f.release()
	}
}

// report tells of a path that cannot be read, once.
func (fw *follower) report(path string, err error) {
	if err != nil && !fw.reported[path] && fw.ctx.Err() == nil {
		fw.reported[path] = true
		fw.sink.Report(path, cause(err))
	}
}

// cause is an error without the path and the system call, as messages name the path themselves.
func cause(err error) error {
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err
	}
	return err
}
