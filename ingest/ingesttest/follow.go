package ingesttest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
)

// awaitTimeout is generous because it only runs out when a test fails.
const awaitTimeout = 30 * time.Second

// Following is a reading that goes on until the test ends.
type Following struct {
	*pipeline.Session
	Last pipeline.Update // the newest that Await has taken
	tb   testing.TB
}

// Follow begins to follow sources, with list prices and details.
func Follow(tb testing.TB, sources ...pipeline.Source) *Following {
	session := ingest.Start(tb.Context(), pipeline.Options{Pricer: price.New(), Follow: true, Details: true}, sources...)
	tb.Cleanup(session.Close)
	return &Following{Session: session, tb: tb}
}

// Await takes updates until Last is as wanted. It fails the test if the reading ends
// first, or with an error.
func (f *Following) Await(what string, met func(pipeline.Update) bool) {
	f.tb.Helper()
	deadline := time.After(awaitTimeout)
	for f.Last.Snapshot == nil || !met(f.Last) {
		select {
		case update, open := <-f.Updates():
			if !open || update.Err != nil {
				f.tb.Fatalf("the reading ended before %s: %v", what, update.Err)
			}
			f.Last = update
		case <-deadline:
			f.tb.Fatalf("waited in vain for %s; %s", what, describe(f.Last))
		}
	}
}

func describe(u pipeline.Update) string {
	if u.Snapshot == nil {
		return "no update came"
	}
	return fmt.Sprintf("the status is %q, the problems are %v, and the traces are:\n%s", u.Status, u.Problems, Outline(u.Snapshot))
}

// Live loads JSON lines one at a time, as when their file is followed, and fails the
// test unless that gives the tree that loading them at once does.
func Live(tb testing.TB, text string) *model.Snapshot {
	tb.Helper()
	live := load(tb, nil, []pipeline.Source{pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		stream := sink.Open(pipeline.Input{Name: "input1", Syntax: ingest.Text})
		for line := range strings.Lines(text) {
			stream.Push([]byte(line))
		}
		stream.Close()
		return nil
	})})
	if live.ProblemCount > 0 {
		tb.Errorf("problems: %v", live.Problems)
	}
	Expect(tb, live.Snapshot, Outline(Text(tb, text).Snapshot))
	return live.Snapshot
}
