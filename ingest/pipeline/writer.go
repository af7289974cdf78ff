package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"
	"weak"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/throttle"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// publishing allows one update a frame, and keeps snapshots to a fifth of the writer's
// time, however large the store.
var publishing = throttle.Policy{Factor: 4, Shortest: 16 * time.Millisecond, Longest: 5 * time.Second}

// writer is the one goroutine that writes the store. It takes jobs in the order that
// their sources gave them, and publishes updates.
type writer struct {
	session  *Session
	store    *currentStore
	symbols  record.Symbols // for reducers, which keep its address while stores come and go
	resolver *count.Resolver
	panicked bool // the store may be half written, so it is not touched again

	update       Update            // the next to be published
	status       map[string]string // the lines of Update.Status, by name
	emptyReasons []error           // why inputs had no traces
	mayBeEmpty   bool              // a source has called AllowEmpty
	readToEnd    bool              // the first reading was not stopped early
	sentLoaded   bool              // the last update that was sent was Loaded
	sentTurnover bool              // it had a Turnover

	files         uint32                 // how many have been numbered
	blocks        uint32                 // the same, of blocks that had drafts
	batch         *reader.Batch          // for blocks that were decoded under an outdated header or symbols
	reducerStates map[any]any            // for reader.File.States
	waitingDoubts map[*file]record.Doubt // see review

	// For keeping within the limits.
	seenFiles     []weak.Pointer[file]
	window        count.Window
	contentBefore int64 // how much content there had been at the last turnover
}

// currentStore is a count.RecordStore that stays the same while stores come and go.
type currentStore struct{ *model.Store }

// Add implements count.RecordStore.
func (s *currentStore) Add(r *record.Record) { s.Upsert(r) }

func (s *Session) newWriter() *writer {
	blocks := s.newBlockStore()
	store := &currentStore{model.NewStore(model.Options{Pricer: s.options.Pricer, Content: blocks.asContent(), Live: s.options.Follow})}
	w := &writer{
		session:       s,
		store:         store,
		resolver:      count.NewResolver(store),
		update:        Update{Snapshot: store.Snapshot()},
		status:        map[string]string{},
		reducerStates: map[any]any{},
		waitingDoubts: map[*file]record.Doubt{},
	}
	w.useSymbolsAndBlocks(blocks)
	return w
}

// useSymbolsAndBlocks has the session go by a new store's symbols and blocks, which may be nil.
func (w *writer) useSymbolsAndBlocks(blocks *blockStore) {
	symbols := w.store.Symbols()
	w.symbols.Switch(symbols)
	w.session.symbols.Store(symbols)
	w.batch = nil
	w.update.blocks = blocks
	if blocks != nil {
		blocks.symbols = symbols
	}
}

func (w *writer) run(ctx context.Context) {
	s := w.session
	defer close(s.finished)
	defer close(s.updates)
	var due <-chan time.Time // set while there are changes to publish
	var notBefore time.Time
	for {
		select {
		case j, open := <-s.toWriter:
			if !open {
				w.update.Done = true
				w.publish(ctx)
				s.stop(nil)
				return
			}
			w.handle(ctx, j)
			if s.options.Follow && due == nil {
				due = time.After(time.Until(notBefore))
			}
		case <-due:
			due = nil
			began := time.Now()
			w.publish(ctx)
			notBefore = publishing.NextStart(began)
		}
	}
}

func (w *writer) handle(ctx context.Context, j *job) {
	if j.action != nil {
		w.session.guard(func() { j.action(w) })
		return
	}
	<-j.ready
	if j.syntax != nil { // or else its decoder panicked
		w.useStore(func() {
			w.writeBlock(j)
			w.checkUnknownLines(j)
			w.review(j)
		})
		w.keepWithinLimits(ctx)
	}
	w.session.recycle(j)
}

// useStore runs work under the session's guard, unless earlier work has panicked.
func (w *writer) useStore(work func()) {
	if w.panicked {
		return
	}
	w.panicked = true // until work returns
	w.session.guard(func() {
		work()
		w.panicked = false
	})
}

// markLoaded is called when every source has caught up, or has been stopped.
func (w *writer) markLoaded(readToEnd bool) {
	w.update.Loaded = true
	w.readToEnd = readToEnd
	if readToEnd && w.session.options.Follow {
		w.useStore(func() { w.update.History = w.store.Snapshot() })
	}
}

func (w *writer) publish(ctx context.Context) {
	update := &w.update
	if update.Loaded {
		w.useStore(w.raiseWaitingDoubts)
	}
	w.useStore(func() { update.Snapshot = w.store.Snapshot() })
	update.FilesWithOwnTraces = w.resolver.FilesWithOwnTraces()
	update.NoTraces = nil
	if w.readToEnd && update.Snapshot.Len() == 0 && !w.mayBeEmpty {
		update.NoTraces = w.whyNoTraces()
	}
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		update.Err = cause
	}
	w.send()
}

// send offers the update, in place of any that has not been taken.
func (w *writer) send() {
	select {
	case <-w.session.updates:
	default:
		// The last update was taken. If it was Loaded, History has been delivered.
		if w.sentLoaded {
			w.update.History = nil
		}
		if w.sentTurnover {
			w.update.Turnover = nil
		}
	}
	w.sentLoaded = w.update.Loaded
	w.sentTurnover = w.update.Turnover != nil
	w.session.updates <- w.update
}

func (w *writer) setStatus(name, line string) {
	if line == "" {
		delete(w.status, name)
	} else {
		w.status[name] = line
	}
	w.update.MayGetTraces = true
	w.update.Status = nil // a new slice, since the old one has been published
	for _, name := range slices.Sorted(maps.Keys(w.status)) {
		w.update.Status = append(w.update.Status, w.status[name])
	}
}
