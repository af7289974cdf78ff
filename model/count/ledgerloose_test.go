package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestALooseRowNeedsAllTheEvidence(t *testing.T) {
	row := Candidate{Input: 5, Model: 1, End: rowEnd, NamesRun: true}
	for name, c := range map[string]struct {
		row, span Candidate
		want      Handle
	}{
		"all agrees":            {row, Candidate{Input: 5, Model: 1, End: rowEnd}, 1},
		"other counts":          {row, Candidate{Input: 6, Model: 1, End: rowEnd}, 0},
		"another time":          {row, Candidate{Input: 5, Model: 1, End: earlier}, 0},
		"another model":         {row, Candidate{Input: 5, Model: 2, End: rowEnd}, 0},
		"the model asked for":   {row, Candidate{Input: 5, Model: 2, RequestModel: 1, End: rowEnd}, 1},
		"another run":           {row, Candidate{Input: 5, End: rowEnd, NamesRun: true}, 0},
		"a row that has no run": {Candidate{Input: 5, End: rowEnd}, Candidate{Input: 5, End: rowEnd, NamesRun: true}, 1},
	} {
		matchCase{[]Candidate{c.row}, []Candidate{c.span}, []Handle{c.want}}.check(t, name, MatchLooseRows)
	}
}

func TestOnlyACountedSpanWithTokensMaySpendALooseRow(t *testing.T) {
	some := record.Usage{Output: 1}
	if !MaySpendLooseRow(some, false) || MaySpendLooseRow(some, true) || MaySpendLooseRow(record.Usage{}, false) {
		t.Error("the wrong spans may spend a loose row")
	}
}
