package rule_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
)

func TestWatcherTellsEachBreachOnce(t *testing.T) {
	const minute = time.Minute
	in := func(trace string, s span) span { s.Trace = trace; return s }
	failed := func(s span) span { s.Error = "timeout"; return s }
	for name, c := range map[string]struct {
		rule     string
		old, new []span
		want     []float64 // the value of each alert
	}{
		"each trace over a limit": {
			"max(tokens) < 500", []span{call("old", 0, 900)},
			[]span{call("a", sec, 10), call("b", 2*sec, 600), in("b", call("c", 3*sec, 5)), in("old", call("d", 4*sec, 5)), call("e", 5*sec, 700)},
			[]float64{600, 700},
		},
		"an old trace that grows past it": {
			"max(tokens) < 500", []span{call("a", 0, 400)}, []span{in("a", call("b", sec, 200))}, []float64{600},
		},
		"only what where selects": {
			"max(tokens) < 500 where is:error", nil, []span{call("a", 0, 900), failed(call("b", sec, 800))}, []float64{800},
		},
		"a sum of new data": {
			"sum(tokens) < 500", []span{call("a", 0, 9000)},
			[]span{in("a", call("b", sec, 300)), call("c", 2*sec, 300), call("d", 3*sec, 300)}, []float64{600},
		},
		"a rate that recovers": {
			"error_rate < 50%", []span{failed(call("old", 0, 1))},
			[]span{call("a", sec, 1), failed(call("b", sec, 1)), call("c", sec, 1), failed(call("d", sec, 1)), failed(call("e", sec, 1))},
			[]float64{0.5, 0.5},
		},
		"a window, again after it has held": {
			"sum(tokens) < 500 over 1m", nil,
			[]span{call("a", 0, 300), call("b", 10*sec, 300), call("c", 50*sec, 300), call("d", 4*minute, 100), call("e", 6*minute, 700)},
			[]float64{600, 700},
		},
		"old data counts towards a window": {
			"sum(tokens) < 500 over 1m", []span{call("a", 0, 400)}, []span{in("a", call("b", 10*sec, 200))}, []float64{600},
		},
		"an old breach is not blamed on new data": {
			"sum(tokens) < 500 over 1m", []span{call("a", 0, 900)},
			[]span{in("a", call("b", 10*sec, 10)), call("c", 20*sec, 540)}, []float64{550},
		},
		"data that comes late": {
			"sum(tokens) < 500 over 1m", []span{call("a", 0, 300), call("b", 5*minute, 900), call("c", 9*minute, 1)},
			[]span{call("d", 3*minute, 1), call("e", 10*sec, 300)}, []float64{600},
		},
	} {
		store, watcher := modeltest.NewStore(model.Options{}), rule.NewWatcher(must(rule.Parse(c.rule, now)))
		if err := watcher.Skip(t.Context(), store.Add(c.old...)); err != nil {
			t.Fatal(err)
		}
		var got []float64
		for _, s := range c.new {
			for range 2 { // a span that is sent again is not new
				for _, breach := range must(watcher.Observe(t.Context(), store.Add(s))) {
					got = append(got, breach.Value)
				}
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: alerts at %v, want %v", name, got, c.want)
		}
	}
}

func TestWatcherCountsATraceThatJoinsAnotherOnce(t *testing.T) {
	store, watcher := modeltest.NewStore(model.Options{}), rule.NewWatcher(must(rule.Parse("sum(tokens) < 500", now)))
	child := call("child", 0, 300)
	child.SpawnedBy = "task"
	for i, s := range []span{child, {Trace: "parent", ID: "task", Spawns: "task"}, call("last", sec, 200)} {
		if breaches := must(watcher.Observe(t.Context(), store.Add(s))); len(breaches) != i/2 {
			t.Errorf("after %s there are %d breaches", s.ID, len(breaches))
		}
	}
}

func TestWatcherAlertsWhateverTheBatches(t *testing.T) {
	spans := calls(600, func(i int, s *span) {
		s.Trace = "run"
		if i%200 > 190 {
			s.In, s.Finish = 50_000, record.FinishLength
		}
	})
	for _, text := range []string{"sum(tokens) < 200k over 1m", "length_rate < 10% over 5m"} {
		for _, size := range []int{1, 7, 600} {
			store, watcher := modeltest.NewStore(model.Options{}), rule.NewWatcher(must(rule.Parse(text, now)))
			alerts := 0
			for batch := range slices.Chunk(spans, size) {
				alerts += len(must(watcher.Observe(t.Context(), store.Add(batch...))))
			}
			if alerts != 3 {
				t.Errorf("%s in batches of %d: %d alerts, want 3", text, size, alerts)
			}
		}
	}
}
