package stats_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/query/querytest"
	"github.com/tracewalk/tracewalk/model/stats"
)

func TestGroupKeysAndOrder(t *testing.T) {
	all := query.All(querytest.Support())
	for by, want := range map[string]string{
		"agent":           "critic:1900 planner:1500 (none):0",
		"run_id, agent":   "run-1 / critic:1900 run-1 / planner:1350 run-1 / (none):0 run-10 / planner:150 run-10 / (none):0",
		"hour":            "2026-10-05 14:00:3250 2026-10-06 14:00:150",
		"user":            "al***:3250 al***:150",
		"user.id":         "al***:3250 (none):150",
		"tenant":          "acme:3250 acme-eu:150",
		"finish":          "length:1900 tool_call:1350 stop:150 (none):0",
		"attr.kind,top_k": "billing / 5:0 (none) / (none):3400",
	} {
		var got []string
		for _, g := range summarise(t, all, by).Groups {
			got = append(got, fmt.Sprint(g.Key(), ":", g.Tokens()))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("by %s: got %q, want %q", by, got, want)
		}
	}
	querytest.WantMistake(t, summarise(t, all, "run,modle").Warning, "run,modle", "modle", "did you mean model?") //nolint:misspell // the slip under test
	_, err := stats.ParseGrouping("run agent", time.UTC)
	querytest.WantMistake(t, err, "run agent", "", "comma")
}

func TestGroupMeasures(t *testing.T) {
	assumptions := stats.Assumptions{Hosted: flatTariff(2), InputWh: 1, OutputWh: 10, Grid: 500}
	summary := must(stats.Summarise(t.Context(), query.All(querytest.Support()), must(stats.ParseGrouping("agent", time.UTC)), assumptions))
	critic, planner := summary.Groups[0], summary.Groups[1]
	for name, pair := range map[string][2]float64{
		"share":           {summary.Share(critic), 0.0105 / (0.0105 + 0.00585)},
		"input share":     {summary.InputShare(planner), 1300.0 / 2800},
		"cache hits":      {planner.CacheHitRate(), 600.0 / 1300},
		"seconds":         {planner.Latency.Sum, 2.82},
		"p50":             {planner.Latency.P50, 0.82},
		"p95":             {planner.Latency.P95, 2},
		"tokens a second": {planner.TokensPerSecond(), 200 / 1.82},
		"cut off":         {critic.LengthRate(), 1},
		"error rate":      {summary.Total.ErrorRate(), 0.5},
		"span error rate": {summary.Total.SpanErrorRate(), 1.0 / 7},
		"trace p99":       {summary.TraceLatency.P99, 5},
		"hosted":          {summary.Total.HostedCost, 300},
		"energy":          {assumptions.WattHours(planner.Totals), 3.3},
		"carbon":          {assumptions.Grams(planner.Totals), 1.65},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

type flatTariff float64

func (f flatTariff) Cost(c *model.Charge) (float64, model.PriceSource) {
	return float64(f) * float64(c.Usage.Tokens()), model.PriceList
}
func (flatTariff) Explain(model.Charge) model.Working { return model.Working{} }
func (flatTariff) Rates(model.Charge) model.Rates     { return model.Rates{} }

func TestTimeInsideAGroupCountsOnce(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{ID: "outer", Agent: "fetcher", End: 4 * sec},
		span{ID: "inner", Parent: "outer", Start: sec, End: 3 * sec},
	)
	if got := summarise(t, query.All(snapshot), "agent").Groups[0].Latency.Sum; got != 4 {
		t.Errorf("the agent took %v seconds, want 4", got)
	}
}

func TestGroupsAddUpToTheTotals(t *testing.T) {
	for seed, size := range []int{40, 100_000} {
		snapshot := modeltest.Snapshot(querytest.RandomSpans(uint64(seed), 40_000, size)...)
		for _, filter := range []string{"", "-model:big duration>1s"} {
			selection := querytest.Where(t, snapshot, filter)
			var want model.Totals
			for matches := range selection.Matches() {
				want.Add(new(matches.Totals()))
			}
			for _, by := range []string{"model", "name", "agent,finish", "trace", "hour,tier"} {
				summary := summarise(t, selection, by)
				var sum model.Totals
				for _, g := range summary.Groups {
					sum.Add(&g.Totals)
				}
				sum.Traces = want.Traces
				if !sameTotals(sum, want) || !sameTotals(summary.Total.Totals, want) {
					t.Fatalf("%q by %s: groups %+v, total %+v, want %+v", filter, by, sum, summary.Total.Totals, want)
				}
				checkAgainstItsSpans(t, selection, summary.By, summary.Groups[0])
			}
		}
	}
}

func sameTotals(a, b model.Totals) bool {
	near := math.Abs(a.Cost-b.Cost) < 1e-6
	a.Cost = b.Cost
	return near && a == b
}

// checkAgainstItsSpans drills down to a group, and works its numbers out the slow way.
func checkAgainstItsSpans(t *testing.T, selection *query.Selection, by stats.Grouping, g *stats.Group) {
	t.Helper()
	filter := by.Filter(g.Values)
	spans := must(selection.Where(t.Context(), filter, nil))
	if typed := must(selection.Where(t.Context(), must(query.ParseFilter(filter.String(), now)), nil)); typed.Len() != spans.Len() {
		t.Fatalf("%s selects %d spans when typed, not %d", filter, typed.Len(), spans.Len())
	}
	var want model.Totals
	var failed int32
	var seconds []float64
	for matches := range spans.Matches() {
		want.Add(new(matches.Totals()))
		failed += min(matches.Totals().Errors, 1)
		for s := range matches.Spans() {
			if s.IsCall() && s.Start() != 0 {
				seconds = append(seconds, float64(s.Duration().Milliseconds())/1000)
			}
		}
	}
	if !sameTotals(g.Totals, want) || g.FailedTraces != failed {
		t.Fatalf("%s: got %+v with %d failed, want %+v with %d", filter, g.Totals, g.FailedTraces, want, failed)
	}
	slices.Sort(seconds)
	for percent, got := range map[int]float64{50: g.Latency.P50, 95: g.Latency.P95, 99: g.Latency.P99, 100: g.Latency.Max} {
		if len(seconds) > 0 && got != seconds[(percent*len(seconds)+99)/100-1] {
			t.Fatalf("%s: p%d is %v, want %v", filter, percent, got, seconds[(percent*len(seconds)+99)/100-1])
		}
	}
}

func TestDroppedTracesHaveAGroup(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	store.Add(querytest.RandomSpans(3, 300, 5)...)
	snapshot := store.DropOldest().After
	summary := summarise(t, query.All(snapshot), "model")
	var spans int32
	for _, g := range summary.Groups {
		spans += g.Spans
	}
	if spans != 300 || summary.Total.Spans != 300 || snapshot.Dropped().Spans == 0 {
		t.Errorf("groups have %d spans and the total %d, want 300", spans, summary.Total.Spans)
	}
}

func TestDrillingDownMasksTheUser(t *testing.T) {
	all := query.All(querytest.Support())
	summary := summarise(t, all, "user")
	filter := summary.By.Filter(summary.Groups[1].Values)
	if got := querytest.IDs(must(all.Where(t.Context(), filter, nil))); got != "top home" || strings.Contains(filter.String(), "altair") {
		t.Errorf("%s selects %q", filter, got)
	}
}

func TestCharts(t *testing.T) {
	charts := must(stats.Chart(t.Context(), query.All(querytest.Support()), stats.Frame{Bins: 2, Points: 2, Zone: time.UTC}))
	if want := []stats.Bin{{From: 800 * ms, To: 1500 * ms, Count: 1}, {From: 1500 * ms, To: 2500 * ms, Count: 2}}; !reflect.DeepEqual(charts.Latency, want) {
		t.Errorf("latency is %v, want %v", charts.Latency, want)
	}
	want := []stats.Size{{First: 1, Last: 1, Calls: 2, Sum: 1300, Max: 1200}, {First: 2, Last: 2, Calls: 1, Sum: 1500, Max: 1500}}
	if !charts.ByPlace || !reflect.DeepEqual(charts.Sizes, want) {
		t.Errorf("sizes are %v, want %v", charts.Sizes, want)
	}
}

func TestHistogramTakesAnyDuration(t *testing.T) {
	for d := time.Nanosecond; d < 50*365*24*time.Hour; d += d/7 + 1 {
		all := query.All(modeltest.Snapshot(span{ID: "a", End: d}))
		bins := must(stats.Chart(t.Context(), all, stats.Frame{Bins: 5, Points: 5, Zone: time.UTC})).Latency
		if len(bins) != 1 || bins[0].From > d || bins[0].To <= d {
			t.Fatalf("%v is in %v", d, bins)
		}
	}
}

func TestChartsFitTheirFrameAndLoseNothing(t *testing.T) {
	selection := querytest.Where(t, modeltest.Snapshot(querytest.RandomSpans(5, 5000, 4)...), "duration>=0")
	total := summarise(t, selection, "model").Total
	for points := 2; points < 90; points += 7 {
		frame := stats.Frame{Bins: points % 11, Points: points, Zone: time.FixedZone("", -points*1800/7)}
		charts := must(stats.Chart(t.Context(), selection, frame))
		var binned int
		var inSeries, inSizes int64
		for _, bin := range charts.Latency {
			binned += bin.Count
		}
		for _, period := range charts.Series {
			inSeries += period.Input
		}
		for _, size := range charts.Sizes {
			inSizes += size.Sum
		}
		if binned != int(total.Calls) || inSeries != total.Input || inSizes != total.Input {
			t.Errorf("%+v: %d calls, and %d and %d tokens; want %d and %d", frame, binned, inSeries, inSizes, total.Calls, total.Input)
		}
		if len(charts.Latency) > max(frame.Bins, 1) || len(charts.Series) > points || len(charts.Sizes) > points {
			t.Errorf("%+v: %d bins, %d periods, %d sizes", frame, len(charts.Latency), len(charts.Series), len(charts.Sizes))
		}
	}
}

func summarise(t testing.TB, selection *query.Selection, by string) *stats.Stats {
	t.Helper()
	return must(stats.Summarise(t.Context(), selection, must(stats.ParseGrouping(by, time.UTC)), stats.Assumptions{}))
}

func BenchmarkRegroup(b *testing.B) {
	querytest.BenchEach(b, []string{"model", "agent,name", "day", "trace", "tier"},
		func(b *testing.B, snapshot *model.Snapshot, by string) { summarise(b, query.All(snapshot), by) })
}

func BenchmarkChart(b *testing.B) {
	querytest.BenchEach(b, []string{"all"}, func(b *testing.B, snapshot *model.Snapshot, _ string) {
		must(stats.Chart(b.Context(), query.All(snapshot), stats.Frame{Bins: 8, Points: 60, Zone: time.UTC}))
	})
}
