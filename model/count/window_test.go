package count

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestAnEntryIsForgottenOnceItHasLongBeenUnchanged(t *testing.T) {
	var w Window
	table := map[string]int{"idle": 0, "changing": 0, "in use": 0}
	for round, want := range []string{"map[changing:0 idle:0 in use:0]", "map[changing:1 idle:0 in use:0]", "map[changing:2 in use:0]"} {
		table["changing"] = round
		w.Advance(nil)
		ForgetUnless(&w, &table, func(key string, _ int) bool { return key == "in use" })
		if got := fmt.Sprint(table); got != want {
			t.Errorf("round %d: got %s, want %s", round, got, want)
		}
	}
}

func TestRepeatsAreKeptOnlyForRecordsThatANewStoreHas(t *testing.T) {
	var repeats Repeats
	for _, trace := range []TraceKey{1, 2} {
		r := record.Record{ID: 7}
		r.Flags = record.Anonymous
		repeats.Renumber(&r, trace, func() bool { return true })
	}
	newKeys := map[TraceKey]TraceKey{2: 5}
	kept := repeats.Only(func(trace TraceKey, _ record.ID) TraceKey { return newKeys[trace] })
	want := []RepeatRun{{Trace: 5, First: 7, Last: record.ID(7).Next()}}
	if got := slices.Collect(kept.All()); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
