package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestPlaces(t *testing.T) {
	for name, c := range map[string]struct {
		record Joined
		want   Place
	}{
		"a span":                  {Joined{}, UnderParent},
		"a log":                   {Joined{Flags: record.Attachment, IsMoved: true}, InLogs},
		"a log with counts":       {Joined{Flags: record.Attachment, HasTokens: true}, UnderParent},
		"a matched row":           {Joined{Flags: record.LedgerRow | record.Anonymous, IsMatched: true}, Hidden},
		"a moved row":             {Joined{Flags: record.LedgerRow, IsMoved: true}, Hidden},
		"an unmatched row":        {Joined{Flags: record.LedgerRow | record.Anonymous}, UnderRoot},
		"a second report":         {Joined{Flags: record.SecondReport, IsMatched: true}, Hidden},
		"a span that is a repeat": {Joined{IsMatched: true}, UnderParent},
		"no id, but a parent":     {Joined{Flags: record.Anonymous, HasParent: true}, UnderParent},
		"no id, but its own root": {Joined{Flags: record.Anonymous | record.OwnRoot}, UnderParent},
	} {
		if got := PlaceOf(&c.record); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestWhenStepsNeedARoot(t *testing.T) {
	for _, c := range []struct {
		roots                     int
		rootIsCall, hasRows, want bool
	}{
		{roots: 0, want: true},
		{roots: 2, want: true},
		{roots: 1, rootIsCall: true},
		{roots: 1, hasRows: true},
		{roots: 1, rootIsCall: true, hasRows: true, want: true},
	} {
		if StepsNeedRoot(c.roots, c.rootIsCall, c.hasRows) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}
