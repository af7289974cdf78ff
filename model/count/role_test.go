package count

import (
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func spanOf(kind record.Kind, input uint32) Span {
	return Span{Labels: &record.Labels{Kind: kind}, Usage: &record.Usage{Input: input}}
}

func finished(span Span) Span {
	span.Finish = record.FinishStop
	return span
}

// roleCase is a line of spans, each the only child of the one before, and the role of the first.
type roleCase struct {
	spans []Span
	want  Role
}

func checkRoles(t *testing.T, cases map[string]roleCase) {
	t.Helper()
	for name, c := range cases {
		var below Below
		for _, span := range slices.Backward(c.spans[1:]) {
			below = below.With(span)
		}
		if got := RoleOf(c.spans[0], below); got != c.want {
			t.Errorf("%s: got role %d, want %d", name, got, c.want)
		}
	}
}

func TestASpanIsACallByItsTokensOrItsKind(t *testing.T) {
	elsewhere := spanOf(record.KindChat, 5)
	elsewhere.CountedElsewhere = true
	checkRoles(t, map[string]roleCase{
		"neither":           {[]Span{spanOf(record.KindTool, 0)}, Step},
		"input":             {[]Span{spanOf(record.KindNone, 5)}, Call},
		"output":            {[]Span{{Labels: &record.Labels{}, Usage: &record.Usage{Output: 5}}}, Call},
		"its kind":          {[]Span{spanOf(record.KindEmbedding, 0)}, Call},
		"counted elsewhere": {[]Span{elsewhere}, Repeat},
		"and a wrapper too": {[]Span{elsewhere, spanOf(record.KindChat, 5)}, Wrapper},
	})
}

func TestTheStrongestClaimAmongSiblingsCounts(t *testing.T) {
	strong := Below{}.With(spanOf(record.KindChat, 5))
	weak := Below{}.With(spanOf(record.KindChat, 0))
	if strong.Plus(weak) != strong || weak.Plus(strong) != strong {
		t.Error("a call without tokens hides one with tokens")
	}
}
