package query_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/query/querytest"
)

func TestEveryMeasureIsAFilterKey(t *testing.T) {
	cases := map[field.Quantity]map[string]string{
		field.Seconds: {"KEY > 0.3s": "high", "KEY>=300ms": "high middle", "KEY:<0.7s": "low middle", "KEY=0.1s": "low"},
		field.Count:   {"KEY > 3": "high", "KEY>=3": "high middle", "KEY:<7": "low middle", "KEY:1,7": "low high"},
		field.Word:    {"KEY:FLEX is:call": "low middle", "KEY=batch": "high", "KEY:fle": ""},
	}
	querytest.EachMeasure(t, func(t *testing.T, measure field.Measure, snapshot *model.Snapshot) {
		row := measure.Row()
		filters := cases[row.Quantity]
		filters["KEY:* is:call"] = "low high middle"
		filters[`KEY="" is:call`] = "without"
		for text, want := range filters {
			text = strings.ReplaceAll(text, "KEY", row.Name)
			if got := querytest.IDs(querytest.Where(t, snapshot, text)); got != want {
				t.Errorf("%s selects %q, want %q", text, got, want)
			}
		}
		if !slices.Contains(query.FilterTerms(), row.Name+":") || !slices.Contains(query.LabelNames(), row.Name) {
			t.Error("it is not offered for completion")
		}
	})
}

func TestAnAttributeStandsOnlyForItsOwnMeasure(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{ID: "loading", Attributes: []string{"load_s", "2"}},
		span{ID: "writing", Attributes: []string{"eval_s", "2"}},
	)
	if got := querytest.IDs(querytest.Where(t, snapshot, "load_s>1")); got != "loading" {
		t.Errorf("load_s>1 selects %q", got)
	}
}
