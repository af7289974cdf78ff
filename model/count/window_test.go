package count

import (
	"fmt"
	"testing"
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
