package stats_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/query/querytest"
)

func TestOnlyWhatSurroundsCallsIsNotShown(t *testing.T) {
	all := query.All(querytest.Support())
	noCalls, _ := query.ParseFilter("-kind:chat", querytest.Now)
	steps, err := all.Where(t.Context(), noCalls, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		selection  *query.Selection
		by, hidden string
	}{
		{all, "agent", "(none)"},
		{all, "run,agent", "run-1 / (none), run-10 / (none)"},
		{all, "tool", ""},                      // its (none) has the calls
		{all, "tool,model", "(none) / (none)"}, // a tool keeps its row, though it has no model
		{all, "run,kind", ""},
		{steps, "model", ""}, // there is no call to surround
	} {
		summary := summarise(t, c.selection, c.by)
		var hidden []string
		for _, g := range summary.Groups {
			if !slices.Contains(summary.Shown(), g) {
				hidden = append(hidden, g.Key())
			}
		}
		if got := strings.Join(hidden, ", "); got != c.hidden {
			t.Errorf("by %s: %q is not shown, want %q", c.by, got, c.hidden)
		}
	}
}
