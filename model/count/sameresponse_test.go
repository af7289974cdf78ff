package count

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// countedAt settles claims, which get the handles 1, 2 and so on and by default a trace
// each. It returns where each is counted.
func countedAt(claims []Claim, nested bool) []Handle {
	for i := range claims {
		claims[i].Handle = Handle(i + 1)
		claims[i].Trace = cmp.Or(claims[i].Trace, TraceKey(i+1))
	}
	slices.Reverse(claims)
	SettleClaims(claims, func(_, _ Handle) bool { return nested })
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
	touching := Interval{19 + slack, 30 + slack}
	late := Interval{20 + slack, 30 + slack}
	log := record.Labels{Flags: record.SecondReport}
	inlined := record.Labels{Flags: record.InlinedSubAgent}
	archived := record.Labels{Flags: record.Archived}
	finished := record.Labels{Finish: record.FinishStop}
	keyed := record.Labels{Flags: record.KeyedByCounts}
	keyedLog := record.Labels{Flags: record.KeyedByCounts | record.SecondReport}
	for name, c := range map[string]struct {
		claims []Claim
		want   []Handle
	}{
		"at the first to arrive":              {[]Claim{{}, {}, {}}, []Handle{0, 1, 1}},
		"at the later start":                  {[]Claim{{Time: early}, {Time: touching}}, []Handle{2, 0}},
		"at the fuller count":                 {[]Claim{{Usage: used(5, 0), Time: touching}, {Usage: used(5, 2), Time: early}}, []Handle{2, 0}},
		"at a sub-agent's own span":           {[]Claim{{Labels: inlined, Usage: used(5, 2)}, {}}, []Handle{2, 0}},
		"at a span, not at its log":           {[]Claim{{Labels: log, Usage: used(5, 2)}, {Labels: inlined}}, []Handle{2, 0}},
		"with an unknown input":               {[]Claim{{Usage: used(5, 0)}, {}}, []Handle{0, 1}},
		"other inputs":                        {[]Claim{{Usage: used(5, 0)}, {Usage: used(6, 0), Labels: log}}, []Handle{0, 0}},
		"nested in one trace":                 {[]Claim{{Trace: 1}, {Trace: 1}}, []Handle{0, 0}},
		"a late log in the trace":             {[]Claim{{Trace: 1, Time: early}, {Trace: 1, Time: late, Labels: log}}, []Handle{0, 1}},
		"at the earlier end":                  {[]Claim{{Time: early}, {Time: Interval{10, 19}}}, []Handle{2, 0}},
		"at the model's fuller name":          {[]Claim{{ModelName: "m"}, {ModelName: "m-001"}}, []Handle{2, 0}},
		"side by side in one trace":           {[]Claim{{Trace: 1, Time: early}, {Trace: 1, Time: Interval{11, 21}}}, []Handle{2, 0}},
		"at one instant":                      {[]Claim{{Trace: 1, Time: Interval{5, 5}}, {Trace: 1, Time: Interval{5, 5}}}, []Handle{0, 1}},
		"one after the other":                 {[]Claim{{Trace: 1, Time: early}, {Trace: 1, Time: Interval{20, 30}}}, []Handle{0, 0}},
		"other outputs":                       {[]Claim{{Usage: used(5, 2), Time: early}, {Usage: used(5, 1), Time: early}}, []Handle{0, 0}},
		"of finished replies":                 {[]Claim{{Usage: used(5, 2)}, {Usage: used(5, 1), Labels: finished}}, []Handle{0, 0}},
		"an unfinished reply":                 {[]Claim{{Usage: used(5, 2), Labels: finished}, {Usage: used(5, 1), Time: early}}, []Handle{0, 1}},
		"lone times far apart":                {[]Claim{{Time: Interval{0, 1}}, {Time: Interval{0, 1 + longestCall}}}, []Handle{0, 0}},
		"by counts, a log at the time":        {[]Claim{{Labels: keyed, Time: early}, {Labels: keyedLog, Time: Interval{0, 20}}}, []Handle{0, 1}},
		"by counts, a later log":              {[]Claim{{Labels: keyed, Time: early}, {Labels: keyedLog, Time: Interval{0, late.End}}}, []Handle{0, 0}},
		"by counts, in its trace":             {[]Claim{{Trace: 1, Labels: keyed, Time: early}, {Trace: 1, Labels: keyedLog, Time: late}}, []Handle{0, 1}},
		"by counts, two logs":                 {[]Claim{{Labels: keyedLog}, {Labels: keyedLog}}, []Handle{0, 0}},
		"by counts, two spans":                {[]Claim{{Labels: keyed}, {Labels: keyed}}, []Handle{0, 0}},
		"archived, at another time":           {[]Claim{{Labels: archived, Time: early}, {Time: late}}, []Handle{2, 0}},
		"archived, in one trace":              {[]Claim{{Trace: 1, Labels: archived, Time: early}, {Trace: 1, Time: late}}, []Handle{0, 0}},
		"too early":                           {[]Claim{{Time: early}, {Time: late}}, []Handle{0, 0}},
		"too late":                            {[]Claim{{Time: early, Usage: used(5, 2)}, {Time: late}}, []Handle{0, 0}},
		"no end on the better":                {[]Claim{{Time: early}, {Time: Interval{late.Start, 0}}}, []Handle{2, 0}},
		"no start on the other":               {[]Claim{{Time: Interval{0, 20}}, {Time: late}}, []Handle{2, 0}},
		"nested: never at one counted itself": {[]Claim{{Trace: 1}, {Trace: 2}, {Trace: 1}}, []Handle{0, 1, 0}},
		"nested: at the best of two calls":    {[]Claim{{Trace: 1}, {Trace: 1}, {Trace: 2}}, []Handle{0, 0, 1}},
	} {
		if got := countedAt(c.claims, strings.HasPrefix(name, "nested")); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAResponseIDOnTooManyRecordsIsAConstant(t *testing.T) {
	for size, want := range map[int]Handle{MaxClaims: 1, MaxClaims + 1: 0} {
		if got := countedAt(make([]Claim, size), false)[1]; got != want {
			t.Errorf("of %d claims, the second is counted at %d", size, got)
		}
	}
}
