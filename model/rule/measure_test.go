package rule_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query/querytest"
	"github.com/tracewalk/tracewalk/model/rule"
)

func TestEveryMeasureWorksInRules(t *testing.T) {
	broken := map[field.Quantity]map[string]float64{
		field.Seconds: {"p95(KEY) < 0.7s": 0.7, "min(KEY) > 200ms": 0.1, "sum(KEY) < 1s over 1m": 1.1},
		field.Count:   {"sum(KEY) < 11": 11, "max(KEY) < 8": 8, "max(KEY) < 7 where is:call": 7},
		field.Word:    {"sum(calls) < 2 where KEY:flex": 2},
	}
	querytest.EachMeasure(t, func(t *testing.T, measure field.Measure, snapshot *model.Snapshot) {
		row := measure.Row()
		for text, want := range broken[row.Quantity] {
			text = strings.ReplaceAll(text, "KEY", row.Name)
			if got := check(t, snapshot, text); got.Outcome != rule.Broken || math.Abs(got.Value-want) > 1e-12 {
				t.Errorf("%s is %v at %v, want broken at %v", text, got.Outcome, got.Value, want)
			}
		}
		if row.Quantity == field.Word {
			return
		}
		if got := check(t, querytest.Support(), "max("+row.Name+") <= 0"); got.Outcome != rule.Unmeasured {
			t.Errorf("where no span has it, a rule is %v", got.Outcome)
		}
	})
}
