package count

import (
	"slices"
	"testing"
)

func TestRowsAreJoinedLast(t *testing.T) {
	var ran []string
	pass := func(name string) func() { return func() { ran = append(ran, name) } }
	Joins{
		EqualRows: pass("equal"), RedactedCopies: pass("redacted"), SameResponse: pass("response"), ProxiedCalls: pass("proxied"),
		SubAgents: pass("sub-agents"), RunRows: pass("run"), LooseRows: pass("loose"),
	}.Run()
	if want := []string{"equal", "redacted", "response", "proxied", "sub-agents", "run", "loose"}; !slices.Equal(ran, want) {
		t.Errorf("got %v, want %v", ran, want)
	}
}
