package phrase

import "testing"

func TestAQuantityIsFoundInAnySpelling(t *testing.T) {
	for _, c := range []struct {
		sought, text string
		want         bool
	}{
		{"14-day", "within 14 days", true},
		{"14 Days", "the 14-day window", true},
		{"within 14 days", "within 14-day", true},
		{"14 days", "14 weeks", false},
		{"5 ms", "5 miles", false},
		{"two days", "two-day", false},
		{"14-day", "114 days", false},
	} {
		if got := Spellings(c.sought).InWithWholeNumbers(c.text); got != c.want {
			t.Errorf("%q in %q is %v", c.sought, c.text, got)
		}
	}
}
