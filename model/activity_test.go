package model_test

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestATraceRunsOnlyWhileMoreIsExpected(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	empty := store.Snapshot()
	before := store.Add(span{ID: "a", Start: second, Flags: record.Running})
	now := store.Add(span{ID: "b", Start: second, End: 2 * second})
	soon := modeltest.Epoch.Add(time.Minute)
	late := modeltest.Epoch.Add(time.Hour)
	for name, c := range map[string]struct {
		watch model.Watch
		want  model.Activity
	}{
		"no clock":             {model.Watch{}, model.Unfinished},
		"recent times":         {model.Watch{Now: soon}, model.Running},
		"old times":            {model.Watch{Now: late}, model.Unfinished},
		"old but new":          {model.Watch{Now: late, History: empty, Grew: late}, model.Running},
		"old but growing":      {model.Watch{Now: late, History: before, Grew: late}, model.Running},
		"grew long ago":        {model.Watch{Now: late, History: before, Grew: soon}, model.Unfinished},
		"another trace's news": {model.Watch{Now: late, History: now, Grew: late}, model.Unfinished},
	} {
		trace := now.Trace(0)
		if trace.Activity(c.watch) != c.want || trace.Span(0).Activity(c.watch) != c.want {
			t.Errorf("%s: got %d, want %d", name, trace.Activity(c.watch), c.want)
		}
		if trace.Span(1).Activity(c.watch) != model.Finished {
			t.Errorf("%s: a span with an end is not finished", name)
		}
	}
}
