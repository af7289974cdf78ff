package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestIntervalsLeaveOutUnknownTimes(t *testing.T) {
	for name, c := range map[string]struct{ got, want Interval }{
		"on the clock":           {OnClock(1, 2, 0), Interval{1, 2}},
		"only a duration":        {OnClock(0, 2, record.DurationOnly), Interval{}},
		"cover a later one":      {Interval{1, 2}.Cover(Interval{3, 4}), Interval{1, 4}},
		"cover an earlier one":   {Interval{3, 4}.Cover(Interval{1, 2}), Interval{1, 4}},
		"cover an unknown start": {Interval{3, 4}.Cover(Interval{0, 5}), Interval{3, 5}},
		"cover a known start":    {Interval{0, 5}.Cover(Interval{3, 4}), Interval{3, 5}},
		"bounds of both times":   {Interval{1, 2}.Bounds(), Interval{1, 2}},
		"bounds of a start":      {Interval{1, 0}.Bounds(), Interval{1, 1}},
		"bounds of an end":       {Interval{0, 2}.Bounds(), Interval{2, 2}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
