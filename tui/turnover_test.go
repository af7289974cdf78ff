package tui

import (
	"fmt"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/tui/view"
)

func TestOnlyTheRevealedTracesShowContentAfterATurnover(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	var snapshot *model.Snapshot
	for i := range 10 {
		start := time.Duration(i) * time.Minute
		snapshot = store.Add(modeltest.Span{Trace: fmt.Sprint("trace", i), ID: "a", Name: "ask", Start: start, End: start + time.Second})
	}
	s := screen{NewHeadless(Options{}, 80, 24, modeltest.Epoch.Add(time.Hour)), t}
	s.receive(snapshot)
	env := s.app.env
	for trace := range snapshot.Traces() {
		if trace.ID() == "trace1" || trace.ID() == "trace9" {
			env.ToggleContent(trace.Key())
		}
	}

	turnover := store.DropOldest()
	s.Send(Update{Status: view.Status{Snapshot: turnover.After, Turnover: turnover, Loaded: true, Following: true}})
	var revealed []string
	for trace := range turnover.After.Traces() {
		if env.ShowsContent(trace.Key()) {
			revealed = append(revealed, trace.ID())
		}
	}
	if got := fmt.Sprint(revealed); got != "[trace9]" {
		t.Errorf("content shows in %s, want only trace9", got)
	}
}
