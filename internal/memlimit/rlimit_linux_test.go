package memlimit

import (
	"math"
	"testing"
)

func TestThreadsLeaveHalfOfALimitForTheHeap(t *testing.T) {
	for _, c := range []struct {
		name      string
		allowance allowance
		cores     int
		heap      uint64
	}{
		{"no limit", allowance{math.MaxUint64, 8}, 64, math.MaxUint64 - 70*8},
		{"threads that reserve nothing", allowance{400, 0}, 64, 400},
		{"room for some threads", allowance{400, 8}, 19, 200},
		{"room for none", allowance{40, 8}, 1, 0},
	} {
		cores := c.allowance.fit(64)
		if heap := c.allowance.forHeap(cores); cores != c.cores || heap != c.heap {
			t.Errorf("%s: %d cores and %d for the heap, want %d and %d", c.name, cores, heap, c.cores, c.heap)
		}
	}
}
