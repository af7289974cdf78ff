package live_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestBoard(t *testing.T) {
	w := newWatch(t, live.Options{History: live.All},
		span{Trace: "t1", Run: "old", ID: "a", Agent: "planner", In: 100, End: 10 * second},
		span{Trace: "t2", Run: "new", ID: "b", Agent: "planner", In: 200, End: 50 * second},
		span{Trace: "t3", Run: "new", ID: "c", Agent: "critic", In: 400, End: 100 * second})
	report := w.add(
		span{Trace: "t3", Run: "new", ID: "running", Agent: "critic", Kind: record.KindChat, Start: 101 * second, Flags: record.Running},
		span{Trace: "t3", Run: "new", ID: "late", Agent: "critic", Kind: record.KindChat, End: 5 * second})
	old := w.store.Symbols().Intern("old")
	for name, c := range map[string]struct {
		request live.Request
		want    string
	}{
		"newest":   {live.Request{}, "new [critic:400 planner:200] 1 [a b c late running] [100 300 300 600]"},
		"picked":   {live.Request{Pick: live.Pick{Run: old}}, "old [planner:100] 0 [a] [100 100 100 0]"},
		"every":    {live.Request{Pick: live.Pick{Every: true}}, " [critic:400 planner:300] 1 [a b c late running] [100 300 300 600]"},
		"filtered": {live.Request{Filter: filter(t, "agent:planner")}, "new [planner:200] 0 [a b] [100 300 300 200]"},
	} {
		c.request.Points, c.request.Runs = 200, true
		board, err := live.NewBoard(t.Context(), report, c.request, new(query.FilterCache))
		if err != nil {
			t.Fatal(err)
		}
		var agents, ids []string
		for _, g := range board.Agents.Groups {
			agents = append(agents, fmt.Sprint(g.Key(), ":", g.Input))
		}
		for _, call := range board.Calls {
			ids = append(ids, call.ID())
		}
		var perMinute []float64
		for _, at := range []time.Duration{10, 50, 69, 100} {
			rates, _ := board.Pace.PerMinute(modeltest.Epoch.Add(at*second).UnixNano(), 1)
			perMinute = append(perMinute, rates[0].Tokens)
		}
		if got := fmt.Sprintln(board.Snapshot.Text(board.Run.ID), agents, board.NoUsage, ids, perMinute); got != c.want+"\n" {
			t.Errorf("%s:\n got %swant %s", name, got, c.want)
		}
		if calls := []int32{board.Runs[0].Calls, board.Runs[1].Calls}; len(board.Runs) != 2 || !slices.Contains(calls, 4) || !slices.Contains(calls, 1) {
			t.Errorf("%s: runs are %+v", name, board.Runs)
		}
	}
}
