package querytest

import (
	"fmt"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

// EachMeasure runs a test for every row of the table of measures that is a key. In the
// snapshot, the calls "low" and "high" are in one trace and "middle" in another. Their
// values are 0.1, 0.7 and 0.3 seconds; the counts 1, 7 and 3; or the words "flex",
// "batch" and "flex". The call "without" lacks the measure. The span "wrapper" repeats
// "middle".
func EachMeasure(t *testing.T, test func(*testing.T, field.Measure, *model.Snapshot)) {
	t.Helper()
	for measure := range field.MeasureCount {
		if row := measure.Row(); !row.OwnPlace {
			t.Run(row.Name, func(t *testing.T) { test(t, measure, snapshotWith(measure)) })
		}
	}
}

func snapshotWith(measure field.Measure) *model.Snapshot {
	store := modeltest.NewStore(model.Options{})
	call := func(trace, id string, number uint32, word string) span {
		s := span{Trace: trace, ID: id, Model: fmt.Sprint("model-", trace), In: 100 + number, Out: 5, End: time.Second}
		switch measure.Row().Quantity {
		case field.Seconds:
			s.Measures[measure] = record.SecondsAmount(float32(number) / 10)
		case field.Count:
			s.Measures[measure] = record.Amount(number)
		case field.Word:
			s.Measures[measure] = record.Amount(store.Symbols().Intern(word))
		}
		return s
	}
	middle := call("b", "middle", 3, "flex")
	middle.Parent = "wrapper"
	return store.Add(
		call("a", "low", 1, "flex"), call("a", "high", 7, "batch"),
		call("b", "wrapper", 3, "flex"), middle,
		call("c", "without", 0, ""),
	)
}
