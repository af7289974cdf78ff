package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/format/tokencsv"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/tui"
	"github.com/tracewalk/tracewalk/tui/view"
)

// feed turns a session's updates into the explorer's.
type feed struct {
	inputs    []string
	listening []string
	updates   chan tui.Update
	ended     chan struct{}

	last     pipeline.Update
	problems []string
}

func (f *feed) run(ctx context.Context, updates <-chan pipeline.Update) {
	defer close(f.ended)
	defer close(f.updates)
	defer func() {
		if cause := recover(); cause != nil {
			f.send(ctx, tui.Update{Err: fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())})
		}
	}()
	for update := range updates {
		if f.last = update; !f.send(ctx, f.adapt(update)) {
			return
		}
	}
}

func (f *feed) send(ctx context.Context, update tui.Update) bool {
	select {
	case f.updates <- update:
		return true
	case <-ctx.Done():
		return false
	}
}

func (f *feed) adapt(u pipeline.Update) tui.Update {
	for _, problem := range u.Problems[len(f.problems):] {
		f.problems = append(f.problems, problem.String())
	}
	adapted := tui.Update{Err: u.Err, Status: view.Status{
		Snapshot: u.Snapshot, History: u.History, Read: u.Read, Total: u.Size, Loaded: u.Loaded, Following: !u.Done, Listening: f.listening,
		LedgerOnly: slices.Equal(u.Formats, []string{tokencsv.Format.Name}),
		Sources:    u.Status, Nothing: u.Nothing, Skipped: u.Skipped, Problems: slices.Clip(f.problems),
	}}
	if u.Err == nil && u.Nothing != nil && !ingest.WorthWaiting(u, f.inputs) {
		adapted.Err = u.Nothing
	}
	return adapted
}
