package count

import (
	"testing"
)

func TestASubAgentHangsUnderTheLastOfferBeforeIt(t *testing.T) {
	const began = 10
	for name, c := range map[string]struct {
		offers []Offer
		want   Handle
	}{
		"no offer":              {nil, 0},
		"the later start":       {[]Offer{{1, 5, false}, {2, 8, false}, {3, 6, false}}, 2},
		"at the same moment":    {[]Offer{{1, 5, false}, {2, began, false}, {3, 6, false}}, 2},
		"the first of equals":   {[]Offer{{1, 5, false}, {2, 5, false}}, 1},
		"not one that is late":  {[]Offer{{1, 5, false}, {2, 11, false}}, 1},
		"in place of a late":    {[]Offer{{1, 11, false}, {2, 5, false}}, 2},
		"the first of the late": {[]Offer{{1, 12, false}, {2, 11, false}}, 1},
		"never its own span":    {[]Offer{{1, 8, true}, {2, 5, false}}, 2},
	} {
		if got := Starter(began, c.offers); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
