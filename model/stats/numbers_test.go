package stats_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/stats"
)

func TestAScoreCountsOnceInEachGroupThatItCovers(t *testing.T) {
	by, _ := stats.ParseGrouping("name", time.UTC)
	filter, _ := query.ParseFilter("-name:n0", time.Now())
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		store := modeltest.NewStore(model.Options{})
		store.Rate("t", "", record.Score{Name: "a", Label: "fail"})
		for i := range 30 {
			span := modeltest.Span{ID: fmt.Sprint("s", i), Name: fmt.Sprint("n", random.IntN(4))}
			if parent := random.IntN(i + 1); parent < i {
				span.Parent = fmt.Sprint("s", parent)
			}
			store.Add(span)
			if random.IntN(2) == 0 {
				store.Rate("t", span.ID, record.Score{Name: "a", Label: "pass"})
			}
		}
		trace := store.Snapshot().Trace(0)
		want := map[string]int{}
		for score := range trace.Scores() {
			names := map[string]bool{}
			for from, to := score.Covers(); from < to; from++ {
				names[trace.Span(from).Name()] = true
			}
			for name := range names {
				want[name]++
			}
		}
		selection, _ := query.All(trace.Snapshot()).Where(t.Context(), filter, nil)
		summary, _ := stats.Summarise(t.Context(), selection, by, stats.Assumptions{})
		for _, group := range summary.Groups {
			if got := group.Numbers["score.a"].Count; got != want[group.Key()] {
				t.Fatalf("seed %d: %s has %d scores, want %d", seed, group.Key(), got, want[group.Key()])
			}
		}
	}
}
