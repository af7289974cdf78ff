package count

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// countedAt settles claims, which get the handles 1, 2 and so on and by default a trace
// each. It returns where each is counted.
func countedAt(claims []Claim) []Handle {
	for i := range claims {
		claims[i].Handle = Handle(i + 1)
		claims[i].Trace = cmp.Or(claims[i].Trace, TraceKey(i+1))
	}
	slices.Reverse(claims)
	SettleClaims(claims)
	result := make([]Handle, len(claims))
	for _, claim := range claims {
		result[claim.Handle-1] = claim.CountedAt
	}
	return result
}

func TestOneResponseIsCountedOnce(t *testing.T) {
	const slack = int64(2 * time.Second)
	used := func(input, output uint32) record.Usage { return record.Usage{Input: input, Output: output} }
	early := Interval{10, 20}
	touching := Interval{20 + slack, 30 + slack}
	late := Interval{21 + slack, 30 + slack}
	for name, c := range map[string]struct {
		claims []Claim
		want   []Handle
	}{
		"at the first to arrive":      {[]Claim{{}, {}, {}}, []Handle{0, 1, 1}},
		"at the later start":          {[]Claim{{Time: early}, {Time: touching}}, []Handle{2, 0}},
		"at the fuller count":         {[]Claim{{Usage: used(5, 1), Time: touching}, {Usage: used(5, 2), Time: early}}, []Handle{2, 0}},
		"at a sub-agent's own span":   {[]Claim{{Flags: record.InlinedSubAgent, Usage: used(5, 2)}, {}}, []Handle{2, 0}},
		"at a span, not at its log":   {[]Claim{{Flags: record.SecondReport, Usage: used(5, 2)}, {Flags: record.InlinedSubAgent}}, []Handle{2, 0}},
		"with an unknown input":       {[]Claim{{Usage: used(5, 0)}, {}}, []Handle{0, 1}},
		"other inputs":                {[]Claim{{Usage: used(5, 0)}, {Usage: used(6, 0), Flags: record.SecondReport}}, []Handle{0, 0}},
		"one trace":                   {[]Claim{{Trace: 1}, {Trace: 1}}, []Handle{0, 0}},
		"a late log in the trace":     {[]Claim{{Trace: 1, Time: early}, {Trace: 1, Time: late, Flags: record.SecondReport}}, []Handle{0, 1}},
		"too early":                   {[]Claim{{Time: early}, {Time: late}}, []Handle{0, 0}},
		"too late":                    {[]Claim{{Time: early, Usage: used(5, 2)}, {Time: late}}, []Handle{0, 0}},
		"no end on the better":        {[]Claim{{Time: early}, {Time: Interval{late.Start, 0}}}, []Handle{2, 0}},
		"no start on the other":       {[]Claim{{Time: Interval{0, 20}}, {Time: late}}, []Handle{2, 0}},
		"never at one counted itself": {[]Claim{{Trace: 1}, {Trace: 2}, {Trace: 1}}, []Handle{0, 1, 0}},
		"at the best of two calls":    {[]Claim{{Trace: 1}, {Trace: 1}, {Trace: 2}}, []Handle{0, 0, 1}},
	} {
		if got := countedAt(c.claims); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAResponseIDOnTooManyRecordsIsAConstant(t *testing.T) {
	for size, want := range map[int]Handle{MaxClaims: 1, MaxClaims + 1: 0} {
		if got := countedAt(make([]Claim, size))[1]; got != want {
			t.Errorf("of %d claims, the second is counted at %d", size, got)
		}
	}
}
