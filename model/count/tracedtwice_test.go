package count

import "testing"

func TestTracesThatMayBeOfOneRun(t *testing.T) {
	first := TraceSummary{5, 1, Interval{10, 20}, 1}
	for name, c := range map[string]struct {
		a, b TraceSummary
		want bool
	}{
		"alike":        {first, TraceSummary{5, 1, Interval{11, 19}, 2}, true},
		"other input":  {first, TraceSummary{6, 1, Interval{11, 19}, 2}, false},
		"other output": {first, TraceSummary{5, 2, Interval{11, 19}, 2}, false},
		"no output":    {TraceSummary{5, 0, first.Time, 1}, TraceSummary{5, 0, first.Time, 2}, false},
		"later":        {first, TraceSummary{5, 1, Interval{20, 30}, 2}, false},
		"no time":      {first, TraceSummary{5, 1, Interval{}, 2}, false},
		"one name":     {first, first, false},
	} {
		if MayBeOneRun(c.a, c.b) != c.want || MayBeOneRun(c.b, c.a) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
