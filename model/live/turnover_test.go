package live_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
)

// breachesOf watches 600 calls, which grow larger and fail more often, with a rule. It returns
// the breaches by the call that brought them. With drops set, the store is halved all the time.
func breachesOf(t *testing.T, text string, callsPerTrace int, drops bool) map[int]*rule.Result {
	r, err := rule.Parse(text, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	store := modeltest.NewStore(model.Options{})
	monitor := live.NewMonitor(live.Options{Rules: []*rule.Rule{r}})
	random := rand.New(rand.NewPCG(1, 2))
	breaches := map[int]*rule.Result{}
	for i := range 600 {
		call := modeltest.Span{
			Trace: fmt.Sprint(i / callsPerTrace), ID: fmt.Sprint(i), Parent: "root", Kind: record.KindChat,
			In: uint32(100 + random.IntN(100+i)), Start: time.Duration(i+1) * time.Second, End: time.Duration(i+2) * time.Second,
		}
		if random.IntN(2000) < i {
			call.Flags = record.Failed
		}
		snapshot := store.Add(call)
		var report live.Report
		switch {
		case drops && i%10 == 9 && i < 40:
			_, err = monitor.CrossInHistory(t.Context(), store.DropOldest())
		case i < 40:
		case drops && i%10 == 9:
			report, err = monitor.Cross(t.Context(), store.DropOldest())
		default:
			report, err = monitor.Observe(t.Context(), snapshot)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, alert := range report.Alerts {
			if alert.Kind == live.Breach {
				breaches[i] = alert.Result
			}
		}
	}
	if drops && store.Len() > 30 {
		t.Fatalf("the store holds %d spans", store.Len())
	}
	return breaches
}

func TestRulesHoldAndBreakAsIfNothingWereDropped(t *testing.T) {
	for _, test := range []struct {
		rule          string
		callsPerTrace int
		tolerance     float64
	}{
		{"sum(tokens) < 100k", 3, 0},
		{"sum(tokens) < 100k", 1000, 0},
		{"sum(tokens) < 35k over 2m", 3, 0},
		{"sum(tokens) < 35k over 2m", 1000, 0},
		{"avg(tokens) < 260 where is:call", 1000, 0},
		{"avg(tokens) < 750", 3, 0},
		{"max(tokens) < 50k", 200, 0},
		{"max(duration) < 150s", 200, 0},
		{"max(tokens) < 650 where is:call", 1000, 0},
		{"error_rate < 40%", 5, 0},
		{"p90(tokens) < 400 where is:call", 1000, 0.01},
		{"p50(tokens) < 300 over 3m where is:call", 3, 0.01},
	} {
		want := breachesOf(t, test.rule, test.callsPerTrace, false)
		got := breachesOf(t, test.rule, test.callsPerTrace, true)
		if len(want) == 0 || len(got) != len(want) {
			t.Errorf("%+v: %d breaches, want %d", test, len(got), len(want))
		}
		for call, want := range want {
			got := got[call]
			if got == nil || got.Count != want.Count || math.Abs(got.Value/want.Value-1) > test.tolerance+1e-9 {
				t.Errorf("%+v, at call %d: %+v, want %+v", test, call, got, want)
			}
		}
	}
}

func TestABudgetCountsWhatWasDropped(t *testing.T) {
	r, _ := rule.Parse("sum(tokens) < 100", time.Time{})
	budget := rule.NewBudget([]*rule.Rule{r}, false)
	store := modeltest.NewStore(model.Options{})
	for i := 1; i <= 10; i++ {
		stale := store.Add(modeltest.Span{ID: fmt.Sprint(i), In: 10})
		if i%3 == 0 {
			_ = budget.Cross(t.Context(), store.DropOldest())
		}
		if exceeded, _ := budget.Exceeded(t.Context(), stale); (exceeded != nil) != (i == 10) {
			t.Errorf("after %d calls: %+v", i, exceeded)
		}
	}
}
