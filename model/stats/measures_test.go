package stats_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/query/querytest"
	"github.com/tracewalk/tracewalk/model/stats"
)

func TestEveryMeasureIsSummarised(t *testing.T) {
	querytest.EachMeasure(t, func(t *testing.T, measure field.Measure, snapshot *model.Snapshot) {
		var first, total stats.MeasureSummary
		switch measure.Row().Quantity {
		case field.Seconds:
			first = stats.MeasureSummary{Measure: measure, Spans: 2, Sum: 0.8}
			first.Latency = stats.Latency{Count: 2, Sum: 0.8, P50: 0.1, P95: 0.7, P99: 0.7, Max: 0.7}
			total = stats.MeasureSummary{Measure: measure, Spans: 3, Sum: 1.1}
			total.Latency = stats.Latency{Count: 3, Sum: 1.1, P50: 0.3, P95: 0.7, P99: 0.7, Max: 0.7}
		case field.Count:
			first = stats.MeasureSummary{Measure: measure, Spans: 2, Sum: 8}
			total = stats.MeasureSummary{Measure: measure, Spans: 3, Sum: 11}
		case field.Word:
		}
		summary := summarise(t, query.All(snapshot), "trace")
		summary.Sort("key")
		if got, _ := summary.Groups[0].Summary(measure); got != first {
			t.Errorf("the first trace has %+v, want %+v", got, first)
		}
		if got, _ := summary.Total.Summary(measure); got != total {
			t.Errorf("the total has %+v, want %+v", got, total)
		}
		if got := summary.Groups[2].Measures; got != nil {
			t.Errorf("the trace without it has %+v", got)
		}
	})
}

func TestEveryMeasureGroups(t *testing.T) {
	groups := map[field.Quantity][]string{
		field.Seconds: {"0.1s: low", "0.3s: middle", "0.7s: high", "(none): without"},
		field.Count:   {"1: low", "3: middle", "7: high", "(none): without"},
		field.Word:    {"batch: high", "flex: low middle", "(none): without"},
	}
	querytest.EachMeasure(t, func(t *testing.T, measure field.Measure, snapshot *model.Snapshot) {
		summary := summarise(t, query.All(snapshot), measure.Row().Name)
		summary.Sort("key")
		var got []string
		for _, group := range summary.Groups {
			typed := summary.By.Filter(group.Values).String() + " is:call"
			got = append(got, fmt.Sprint(group.Key(), ": ", querytest.IDs(querytest.Where(t, snapshot, typed))))
		}
		if want := groups[measure.Row().Quantity]; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
