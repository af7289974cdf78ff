package count

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnUnmatchedRowGoesToTheNearestTrace(t *testing.T) {
	timeline := NewTimeline([]Timed[TraceKey]{
		{2, Interval{30, 40}}, {1, Interval{10, 20}}, {3, Interval{32, 34}}, {4, Interval{35, 40}},
	})
	for at, want := range map[int64]TraceKey{0: 1, 15: 1, 25: 1, 26: 2, 33: 2, 99: 2} {
		if got := timeline.Nearest(at); got != want {
			t.Errorf("at %d: got trace %d, want %d", at, got, want)
		}
	}
	if got := NewTimeline[TraceKey](nil).Nearest(1); got != 0 {
		t.Errorf("of no traces, %d is nearest", got)
	}
}

func TestTheNearestTraceIsAsNearAsAny(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		traces := make([]Timed[TraceKey], 1+random.IntN(8))
		for i := range traces {
			start := random.Int64N(100)
			traces[i] = Timed[TraceKey]{TraceKey(i), Interval{start, start + random.Int64N(30)}}
		}
		at := random.Int64N(140)
		distance := func(trace Timed[TraceKey]) int64 { return max(trace.Start-at, at-trace.End, 0) }
		got := traces[NewTimeline(slices.Clone(traces)).Nearest(at)]
		for _, other := range traces {
			if distance(other) < distance(got) {
				t.Fatalf("at %d, %v is nearer than %v", at, other, got)
			}
		}
	}
}
