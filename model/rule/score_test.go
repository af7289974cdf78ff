package rule_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
)

func TestALateScoreBreaksARuleOnce(t *testing.T) {
	r, err := rule.Parse("min(score.correct) >= 0.5", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	store := modeltest.NewStore(model.Options{})
	watcher := rule.NewWatcher(r)
	expect := func(breaches, idle int) {
		t.Helper()
		results, err := watcher.Observe(t.Context(), store.Snapshot())
		if got, want := fmt.Sprint(len(results), len(watcher.Idle()), err), fmt.Sprint(breaches, idle, nil); got != want {
			t.Errorf("breaches, idle rules and error are %s, want %s", got, want)
		}
	}
	expect(0, 0)
	store.Add(modeltest.Span{ID: "a"})
	expect(0, 1)
	store.Rate("t", "", record.Score{Name: "correct", Label: "fail"})
	expect(1, 0)
	store.Add(modeltest.Span{ID: "b", Parent: "a"})
	expect(0, 0)
	store.Rate("t", "", record.Score{Name: "correct", Number: 0.1, HasNumber: true})
	expect(1, 0)
}
