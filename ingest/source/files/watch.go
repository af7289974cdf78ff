package files

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// watcher turns events into paths to check. It watches folders, since a watch on a
// file ends when that is replaced. A nil watcher is valid, and never has an event.
type watcher struct {
	sink   *pipeline.Sink
	events *fsnotify.Watcher
	wake   chan struct{}
	ended  chan struct{}

	// Events come with real paths. These are the names that we know such paths by.
	names   map[string][]string
	costs   map[string]int // descriptors spent on each folder, where watching takes any
	spent   int            // the sum of costs
	limited bool           // the user has been told that watching failed

	mu      sync.Mutex
	changed map[string]struct{} // the real paths that have had events
	lost    bool                // the system dropped some events
}

func newWatcher(sink *pipeline.Sink) *watcher {
	events, err := fsnotify.NewWatcher()
	w := &watcher{
		sink: sink, events: events, wake: make(chan struct{}, 1), ended: make(chan struct{}),
		names: map[string][]string{}, costs: map[string]int{}, changed: map[string]struct{}{},
	}
	if err != nil {
		w.reportLimit(err)
		return nil
	}
	go sink.Guard(w.run)
	return w
}

func (w *watcher) run() {
	defer close(w.ended)
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			w.markChanged(event.Name)
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			w.markLost()
		}
	}
}

// markChanged notes that a path has changed.
func (w *watcher) markChanged(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.changed[path] = struct{}{}
	w.wakeLoop()
}

// markLost notes that events were lost, so that any path may have changed.
func (w *watcher) markLost() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lost = true
	w.wakeLoop()
}

func (w *watcher) wakeLoop() {
	select {
	case w.wake <- struct{}{}:
	default: // a signal is already waiting
	}
}

func (w *watcher) woken() <-chan struct{} {
	if w == nil {
		return nil
	}
	return w.wake
}

// takeChanges returns the names of what has changed since the last call.
func (w *watcher) takeChanges() (paths []string, lost bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path := range w.changed {
		paths = append(paths, w.names[path]...)
		for _, folder := range w.names[filepath.Dir(path)] {
			paths = append(paths, filepath.Join(folder, filepath.Base(path)))
		}
	}
	clear(w.changed)
	lost = w.lost
	w.lost = false
	return paths, lost
}

// watchPath watches the nearest folder above path that exists and, if path is a
// link, the folder of what it leads to.
func (w *watcher) watchPath(path string) {
	if w == nil {
		return
	}
	if target, err := realPath(path); err == nil {
		w.addName(target, path)
		w.add(filepath.Dir(target))
	}
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if resolved, err := realPath(path); err == nil {
			w.watchFolder(resolved, path, true)
			return
		}
	}
}

// watchFolder watches a folder. Where watching costs descriptors, it watches only active ones.
func (w *watcher) watchFolder(resolved, name string, active bool) {
	if w != nil && (active || !opensEachFile) {
		w.addName(resolved, name)
		w.add(resolved)
	}
}

// addName notes that events for a real path concern the path that we know as name.
func (w *watcher) addName(resolved, name string) {
	if !slices.Contains(w.names[resolved], name) {
		w.names[resolved] = append(w.names[resolved], name)
	}
}

// On macOS and BSD a watch holds a descriptor for each file of its folder.
const (
	opensEachFile    = runtime.GOOS != "linux" && runtime.GOOS != "windows"
	descriptorBudget = 1000
)

func (w *watcher) add(folder string) {
	if opensEachFile && w.costs[folder] == 0 {
		entries, _ := os.ReadDir(folder)
		if w.spent+len(entries) >= descriptorBudget {
			return
		}
		w.costs[folder] = len(entries) + 1
		w.spent += w.costs[folder]
	}
	if err := w.events.Add(folder); err != nil && !isGone(err) && !os.IsPermission(err) {
		w.reportLimit(err)
	}
}

func (w *watcher) unwatch(resolved, name string) {
	if w == nil {
		return
	}
	w.names[resolved] = slices.DeleteFunc(w.names[resolved], func(other string) bool { return other == name })
	if len(w.names[resolved]) == 0 {
		_ = w.events.Remove(resolved) // it has gone with its folder, unless that was moved
		w.spent -= w.costs[resolved]
		delete(w.costs, resolved)
		delete(w.names, resolved)
	}
}

func (w *watcher) reportLimit(err error) {
	if w.limited {
		return
	}
	w.limited = true
	hint := ""
	if runtime.GOOS == "linux" {
		hint = "; see fs.inotify.max_user_watches and max_user_instances"
	}
	w.sink.Warn("watching files", fmt.Errorf("%w, so changes are found by polling, a little later%s", err, hint))
}

func (w *watcher) close() {
	if w != nil {
		_ = w.events.Close()
		<-w.ended
	}
}
