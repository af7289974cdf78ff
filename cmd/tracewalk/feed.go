package main

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/panics"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/format/tokencsv"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/tui"
	"github.com/tracewalk/tracewalk/tui/view"
)

// explorerFeed passes the updates of a loading session on to the explorer, in the form
// that the explorer takes.
type explorerFeed struct {
	inputs    []string // as the user typed them
	listening []string // the receiver's ports, for display
	updates   chan tui.Update
	ended     chan struct{} // closed when run has returned

	last     pipeline.Update // read it only after ended is closed
	problems []string        // those of the updates so far, as text
}

func newExplorerFeed(inputs []string) *explorerFeed {
	return &explorerFeed{inputs: inputs, updates: make(chan tui.Update), ended: make(chan struct{})}
}

// run passes updates on until they end or ctx does. A panic reaches the explorer as an
// error, so that it restores the terminal.
func (f *explorerFeed) run(ctx context.Context, updates <-chan pipeline.Update) {
	defer close(f.ended)
	defer close(f.updates)
	err := panics.Catch(func() {
		for update := range updates {
			f.last = update
			if !f.send(ctx, f.adapt(update)) {
				return
			}
		}
	})
	if err != nil {
		f.send(ctx, tui.Update{Err: err})
	}
}

// send reports whether the explorer took the update before ctx ended.
func (f *explorerFeed) send(ctx context.Context, update tui.Update) bool {
	select {
	case f.updates <- update:
		return true
	case <-ctx.Done():
		return false
	}
}

func (f *explorerFeed) adapt(update pipeline.Update) tui.Update {
	for _, problem := range update.Problems[len(f.problems):] {
		f.problems = append(f.problems, problem.String())
	}
	status := view.Status{
		Snapshot:   update.Snapshot,
		History:    update.History,
		Turnover:   update.Turnover,
		Read:       update.Read,
		Total:      update.Size,
		Loaded:     update.Loaded,
		Following:  !update.Done,
		Listening:  f.listening,
		LedgerOnly: slices.Equal(update.Formats, []string{tokencsv.Format.Name}),
		Sources:    update.Status,
		Nothing:    update.NoTraces,
		Doubts:     update.Snapshot.Doubts(),
		Problems:   slices.Clip(f.problems),
	}
	err := update.Err
	if err == nil && update.NoTraces != nil && !ingest.WorthWaiting(update, f.inputs) {
		err = update.NoTraces
	}
	return tui.Update{Status: status, Err: err}
}
