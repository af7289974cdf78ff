package pipeline

import (
	"context"
	"slices"
	"weak"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// A session that follows goes on with a new store when its own is full; see model.Turnover.

// dropOldest replaces the store, and all that grows with it.
func (w *writer) dropOldest() {
	files := w.openFiles()
	w.forget(files)

	held := record.NewHeld(w.store.Symbols())
	held.Exclude(w.store)
	held.AddAll(w.resolver)
	held.AddAll(w.reducerStates)
	for _, f := range files {
		held.AddAll(f.writerState)
	}
	blocks := w.session.newBlockStore()
	w.store.Store, w.update.Turnover = w.store.DropOldest(held, blocks.asContent())
	if blocks != nil {
		blocks.takeOver(w.update.blocks, held.Blocks)
	}
	w.useSymbolsAndBlocks(blocks)
	w.contentBefore = w.session.content.Total()
	w.setStatus(droppedStatus, "to stay within memory, the oldest spans are dropped: they still count, but a later copy of one counts again")
}

// openFiles lists the files whose streams may hand over more.
func (w *writer) openFiles() []*file {
	var open []*file
	w.seenFiles = slices.DeleteFunc(w.seenFiles, func(seen weak.Pointer[file]) bool {
		f := seen.Value()
		if f != nil {
			open = append(open, f)
		}
		return f == nil
	})
	return open
}

// forget has the resolver and the reducers let go of what they were shown long ago.
func (w *writer) forget(files []*file) {
	window := &w.window
	window.Advance(w.store.HasTrace)
	w.resolver.Forget(window)
	reader.ForgetIn(w.reducerStates, window)
	for _, f := range files {
		f.resolver.Forget(window)
		reader.ForgetIn(f.reducers, window)
		f.looseRecords = slices.DeleteFunc(f.looseRecords, func(ref model.Ref) bool { return !w.store.HasTrace(ref.Trace) })
	}
}

// deliverTurnover waits until the update with the turnover has been taken, since a reader of
// updates must not miss one. It then waits for the reader to come back for more, so that the new
// store does not grow while the old one is still in use.
func (w *writer) deliverTurnover(ctx context.Context) {
	w.publish(ctx)
	next := w.update
	next.Turnover = nil
	next.History = nil
	for range 2 {
		select {
		case w.session.updates <- next: // there is room once the one before has been taken
			w.update = next
			w.sentTurnover = false
		case <-ctx.Done():
			return
		}
	}
}
