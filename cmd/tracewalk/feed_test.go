package main

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

func TestPanicInTheFeedEndsTheExplorerWithAnError(t *testing.T) {
	// More problems than the update has makes adapt slice out of range.
	f := newExplorerFeed(nil)
	f.problems = []string{"earlier"}
	updates := make(chan pipeline.Update, 1)
	updates <- pipeline.Update{}
	go f.run(t.Context(), updates)
	if update := <-f.updates; update.Err == nil || !strings.HasPrefix(update.Err.Error(), "internal error") {
		t.Errorf("the explorer was sent %v", update.Err)
	}
}
