package rule_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/query/querytest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
)

func check(t testing.TB, snapshot *model.Snapshot, text string) rule.Result {
	t.Helper()
	parsed, err := rule.Parse(text, now)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return must(parsed.Check(t.Context(), query.All(snapshot)))
}

// call is a trace of one second-long call that ends at a time.
func call(name string, end time.Duration, tokens uint32) span {
	return span{Trace: name, ID: name, Model: "m", In: tokens, Start: end - sec + time.Hour, End: end + time.Hour}
}

// calls makes a trace every ten seconds, and lets change alter each.
func calls(count int, change func(i int, s *span)) []span {
	spans := make([]span, count)
	for i := range spans {
		spans[i] = call(fmt.Sprint("t", i), time.Duration(i)*10*sec, 1000)
		change(i, &spans[i])
	}
	return spans
}

// Each rule holds while bad is one less than enough, and breaks at enough.
var ruleCases = []struct {
	rule          string
	count, enough int
	spoil         func(s *span)
	value         float64
}{
	{"p95(duration) < 2s", 100, 6, func(s *span) { s.Start -= sec }, 2},
	{"error_rate < 0.1%", 2000, 2, func(s *span) { s.Error = "timeout" }, 0.001},
	{"max(output_tokens) < 500", 100, 1, func(s *span) { s.Out = 500 }, 500},
	{"max(cost) < 0.50", 100, 1, func(s *span) { s.Cost = 0.5 }, 0.5},
	{"length_rate < 10% over 5m", 100, 3, func(s *span) { s.Finish = record.FinishLength }, 0.1},
	{"sum(tokens) < 200k over 1m", 100, 2, func(s *span) { s.In = 98_000 }, 200_000},
	{"p95(duration) < 500ms where name:retrieve", 100, 2, func(s *span) { s.Name, s.Start = "retrieve_docs", s.End-900*ms }, 0.9},
	{"filtered_rate <= 0.02", 100, 3, func(s *span) { s.Finish = record.FinishFiltered }, 0.03},
	{"avg(tokens) >= 990", 100, 2, func(s *span) { s.In = 1 }, 980.02},
	{"sum(errors) = 0", 100, 1, func(s *span) { s.Error = "timeout" }, 1},
	{"p50(duration) < 2s where is:call over 1m", 100, 4, func(s *span) { s.Start -= sec }, 2},
}

func TestRulesHoldAndBreak(t *testing.T) {
	const firstBad = 50
	for _, c := range ruleCases {
		for bad, want := range map[int]rule.Outcome{c.enough - 1: rule.Holds, c.enough: rule.Broken} {
			result := check(t, modeltest.Snapshot(calls(c.count, func(i int, s *span) {
				if i >= firstBad && i < firstBad+bad {
					c.spoil(s)
				} else if i < 20 && strings.Contains(c.rule, "retrieve") {
					s.Name, s.Start = "retrieve_docs", s.End-100*ms
				}
			})...), c.rule)
			if result.Outcome != want {
				t.Errorf("%s with %d bad is %v at %v: %s", c.rule, bad, result.Outcome, result.Value, result.Reason)
			} else if want == rule.Broken && (math.Abs(result.Value-c.value) > 1e-9 || result.Worst[0].Span.Trace().ID() != "t50") {
				t.Errorf("%s is %v, worst in %s; want %v in t50", c.rule, result.Value, result.Worst[0].Span.Trace().ID(), c.value)
			}
		}
	}
}

func TestRulesRunOverTracesUnlessTheySayWhere(t *testing.T) {
	for text, want := range map[string]float64{
		"max(output_tokens) < 1":               550,
		"max(output_tokens) < 1 where is:call": 400,
		"avg(cost) < 0 where run:run-1":        (0.00585 + 0.0105) / 2,
		"sum(duration) < 1s":                   8,
		"error_rate < 1% where is:call":        0,
		"span_error_rate < 1% where kind:tool": 1,
		"cache_hit_rate > 50%":                 600.0 / 2800,
	} {
		if got := check(t, querytest.Support(), text).Value; math.Abs(got-want) > 1e-12 {
			t.Errorf("%s measures %v, want %v", text, got, want)
		}
	}
}

func TestNothingToMeasureIsNeverAPass(t *testing.T) {
	untimed := modeltest.Snapshot(span{ID: "a", Model: "unpriced", In: 5}, span{ID: "b", Model: "m", In: 5})
	for _, c := range []struct {
		snapshot     *model.Snapshot
		rule, reason string
	}{
		{querytest.Support(), "max(cost) < 1 where agent:nobody", "no span is selected"},
		{querytest.Support(), "max(tokens) < 1 where kind:tool", "no model call"},
		{querytest.Support(), "length_rate < 1% where kind:tool", "no model call"},
		{querytest.Support(), "length_rate < 10% over 5m", "no window has 10 calls"},
		{untimed, "p95(duration) < 2s", "no trace recorded"},
		{untimed, "sum(tokens) < 1k over 1m", "no call has a time"},
		{untimed, "max(cost) < 1", "no price for 1 of 2 calls"},
		{modeltest.Snapshot(span{ID: "a", Kind: record.KindChat}), "sum(cost) < 1", "no call recorded its tokens"},
	} {
		if result := check(t, c.snapshot, c.rule); result.Outcome != rule.Unmeasured || !strings.Contains(result.Reason, c.reason) {
			t.Errorf("%s is %v (%s), want %q", c.rule, result.Outcome, result.Reason, c.reason)
		}
	}
	if result := check(t, untimed, "max(cost) < 1 where model:m"); result.Outcome != rule.Holds {
		t.Errorf("an unpriced call that is not selected made the rule %v", result.Outcome)
	}
}

func TestWorstWindowIsThatOfTryingEverySecond(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		spans := calls(40, func(_ int, s *span) { *s = call(s.ID, time.Duration(random.IntN(300))*sec, 1+random.Uint32N(30)) })
		last := slices.MaxFunc(spans, func(a, b span) int { return int(a.End - b.End) }).End
		want := map[string]float64{"sum(tokens) < 1": 0, "avg(tokens) < 1": 0, "p50(tokens) < 1": 0, "p50(tokens) > 99": 99}
		for end := time.Hour; end <= last; end += sec {
			var values []float64
			var sum float64
			for _, s := range spans {
				if s.End > end-30*sec && s.End <= end {
					values, sum = append(values, float64(s.In)), sum+float64(s.In)
				}
			}
			slices.Sort(values)
			if len(values) > 0 {
				median := values[(len(values)-1)/2]
				want["sum(tokens) < 1"] = max(want["sum(tokens) < 1"], sum)
				want["avg(tokens) < 1"] = max(want["avg(tokens) < 1"], sum/float64(len(values)))
				want["p50(tokens) < 1"], want["p50(tokens) > 99"] = max(want["p50(tokens) < 1"], median), min(want["p50(tokens) > 99"], median)
			}
		}
		for text, value := range want {
			if got := check(t, modeltest.Snapshot(spans...), text+" over 30s").Value; got != value {
				t.Errorf("seed %d: %s measures %v, want %v", seed, text, got, value)
			}
		}
	}
}

func TestRuleMistakesArePointedAt(t *testing.T) {
	for _, c := range []struct{ text, at, says string }{
		{"p95(duraton) < 2s", "duraton", "did you mean duration?"},
		{"eror_rate < 1%", "eror_rate", "did you mean error_rate?"},
		{"duration < 2s", "duration", "p95(duration)"},
		{"2s > p95(duration)", "2s", "starts with what to measure"},
		{"p95 < 2s", "", "p95(duration)"},
		{"p95(duration < 2s", "", ") is missing"},
		{"p95(duration)", "", "comparison is missing"},
		{"p95(duration) <", "", "limit is missing"},
		{"p95(duration) < 2", "2", "needs a unit"},
		{"p95(duration) = 2s", "=", "sets a limit"},
		{"error_rate < 5", "5", "did you mean 5%?"},
		{"max(cost) < 5%", "5%", "dollars"},
		{"sum(tokens) < 1k over 0s", "0s", "longer than zero"},
		{"sum(tokens) < 1k ovr 1m", "ovr", "did you mean over?"},
		{"sum(tokens) < 1k where", "", "filter is missing"},
		{"sum(tokens) < 1k where is:eror over 1m", "eror", "did you mean error?"},
	} {
		_, err := rule.Parse(c.text, now)
		querytest.WantMistake(t, err, c.text, c.at, c.says)
	}
}

func TestRuleTheWrongWayRoundGetsAHint(t *testing.T) {
	querytest.WantMistake(t, must(rule.Parse("error_rate > 1%", now)).Hint(), "error_rate > 1%", ">", "error_rate <= 1%")
	querytest.WantMistake(t, must(rule.Parse("max(cost)>=2", now)).Hint(), "max(cost)>=2", ">=", "max(cost) < 2")
	for _, sound := range []string{"error_rate < 1%", "cache_hit_rate > 50%", "sum(calls) > 0", "min(output_tokens) > 0"} {
		if hint := must(rule.Parse(sound, now)).Hint(); hint != nil {
			t.Errorf("%s: %v", sound, hint)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range ruleCases {
		f.Add(c.rule)
	}
	snapshot := querytest.Support()
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := rule.Parse(text, now)
		if err != nil {
			querytest.CheckPointsInside(t, err, strings.TrimSpace(text))
			return
		}
		result := must(parsed.Check(t.Context(), query.All(snapshot)))
		if math.IsNaN(result.Value) || math.IsInf(parsed.Limit(), 0) || (result.Outcome == rule.Unmeasured) != (result.Count == 0) {
			t.Errorf("%q gives %+v", text, result)
		}
		must(rule.NewWatcher(parsed).Observe(t.Context(), snapshot))
	})
}

func BenchmarkCheck(b *testing.B) {
	querytest.BenchEach(b, []string{"p95(duration) < 2s", "length_rate < 10% over 5m", "sum(tokens) < 200k over 1m", "p95(duration) < 2s over 1h where is:call"},
		func(b *testing.B, snapshot *model.Snapshot, text string) { check(b, snapshot, text) })
}
