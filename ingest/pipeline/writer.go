package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
)

const (
	frame = 16 * time.Millisecond
	// restFactor keeps snapshots to a fifth of the writer's time, however large the store.
	restFactor = 4
	// longestRest keeps a snapshot that was suspended midway from holding up the next.
	longestRest = 5 * time.Second
)

// writer is the one goroutine that writes the store.
type writer struct {
	session    *Session
	update     Update
	status     map[string]string
	empty      []error // why each input held nothing
	failed     bool
	whole      bool // the first reading came to its end
	sentLoaded bool

	batch    *reader.Batch // for blocks that were decoded under an outdated header
	files    uint32
	blocks   uint32
	resolver *count.Resolver
	states   map[any]any // what folders share
}

func (s *Session) runWriter(ctx context.Context) {
	defer close(s.finished)
	defer close(s.updates)
	w := &writer{session: s, status: map[string]string{}, states: map[any]any{}}
	w.resolver = count.NewResolver(&limitedStore{Store: s.store, stop: s.stop})
	w.update.Snapshot, w.update.blocks = s.store.Snapshot(), s.blocks
	var due <-chan time.Time // set while there are changes to publish
	var rested time.Time
	for {
		select {
		case j, open := <-s.write:
			if !open {
				w.update.Done = true
				w.publish(ctx)
				s.stop(nil)
				return
			}
			w.handle(j)
			if s.options.Follow && due == nil {
				due = time.After(time.Until(rested))
			}
		case <-due:
			began := time.Now()
			w.publish(ctx)
			due, rested = nil, time.Now().Add(min(max(frame, restFactor*time.Since(began)), longestRest))
		}
	}
}

// guard runs work unless an earlier panic may have left the store half written.
func (w *writer) guard(work func()) {
	if !w.failed {
		w.failed = true
		w.session.guard(func() {
			work()
			w.failed = false
		})
	}
}

func (w *writer) handle(j *job) {
	if j.do != nil {
		w.session.guard(func() { j.do(w) })
		return
	}
	<-j.ready
	if j.syntax != nil {
		w.guard(func() { w.fold(j) })
	}
	w.session.recycle(j)
}

func (w *writer) noteLoaded(whole bool) {
	if w.update.Loaded, w.whole = true, whole; whole && w.session.options.Follow {
		w.guard(func() { w.update.History = w.session.store.Snapshot() })
	}
}

func (w *writer) publish(ctx context.Context) {
	u := &w.update
	w.guard(func() { u.Snapshot = w.session.store.Snapshot() })
	w.noteDropped(u.Snapshot)
	u.OwnTraces = w.resolver.FilesWithOwnTraces()
	if u.Nothing = nil; w.whole && u.Snapshot.Len() == 0 {
		u.Nothing = errors.Join(w.empty...)
		if u.Nothing == nil {
			u.Nothing = errors.New("no traces in the input; " + formatsHint)
		}
	}
	w.send(ctx)
}

// send replaces any update that has not been taken.
func (w *writer) send(ctx context.Context) {
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		w.update.Err = cause
	}
	select {
	case <-w.session.updates:
	default:
		if w.sentLoaded {
			w.update.History = nil
		}
	}
	w.sentLoaded = w.update.Loaded
	w.session.updates <- w.update
}

func (w *writer) setStatus(name, line string) {
	if w.status[name] = line; line == "" {
		delete(w.status, name)
	}
	w.update.Status, w.update.Promising = nil, true
	for _, name := range slices.Sorted(maps.Keys(w.status)) {
		w.update.Status = append(w.update.Status, w.status[name])
	}
}

func (w *writer) report(p Problem) {
	u := &w.update
	if u.ProblemCount++; len(u.Problems) < maxProblems {
		u.Problems = append(u.Problems, p)
	}
	if p.Skipped {
		u.Skipped++
	}
}

func (w *writer) noteEmpty(reason error) {
	if len(w.empty) < 5 {
		w.empty = append(w.empty, reason)
	}
}
