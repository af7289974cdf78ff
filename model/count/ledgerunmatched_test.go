package count

import "testing"

func TestAnUnmatchedRowShowsInTheNearestTrace(t *testing.T) {
	traces := NewTimeline([]Timed[TraceKey]{{1, Interval{10, 20}}, {2, Interval{50, 60}}})
	for end, want := range map[int64]TraceKey{5: 1, 15: 1, 30: 1, 40: 2, 70: 2} {
		if got := TraceOfUnmatchedRow(Candidate{End: end}, traces); got != want {
			t.Errorf("a row that ends at %d is in trace %d, want %d", end, got, want)
		}
	}
	if got := TraceOfUnmatchedRow(Candidate{End: 5}, nil); got != 0 {
		t.Errorf("a row of a run without traces is in trace %d", got)
	}
}
