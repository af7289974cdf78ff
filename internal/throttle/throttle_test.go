package throttle

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestRest(t *testing.T) {
	bounded := Policy{Factor: 4, Shortest: time.Second, Longest: time.Minute}
	for _, c := range []struct {
		name       string
		policy     Policy
		took, want time.Duration
	}{
		{"in proportion to the run", bounded, 2 * time.Second, 8 * time.Second},
		{"no less than the shortest", bounded, time.Millisecond, time.Second},
		{"no more than the longest", bounded, time.Hour, time.Minute},
		{"without a limit", Policy{Factor: 9}, time.Hour, 9 * time.Hour},
	} {
		if got := c.policy.Rest(c.took); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestNextStartCountsFromTheEndOfTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		time.Sleep(time.Second)
		if got := (Policy{Factor: 3}).NextStart(began).Sub(began); got != 4*time.Second {
			t.Errorf("the next run starts %v after the first, want 4s", got)
		}
	})
}
