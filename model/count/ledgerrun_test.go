package count

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

const earlier, rowEnd = 10 * twoSeconds, 20 * twoSeconds

func TestARowTakesTheSpanWithTheSurestEvidence(t *testing.T) {
	// From the weakest to the surest. Of two that one rule accepts, the earlier would win.
	spans := []Candidate{
		{Agent: 1, End: earlier},
		{Agent: 1, End: rowEnd},
		{IsCall: true, End: earlier},
		{IsCall: true, Input: 9, End: rowEnd},
		{IsCall: true, Input: 5, Agent: 2, End: earlier},
		{IsCall: true, Input: 5, Agent: 2, End: rowEnd},
	}
	for size := 1; size <= len(spans); size++ {
		c := matchCase{[]Candidate{{Input: 5, Agent: 1, End: rowEnd}}, slices.Clone(spans[:size]), []Handle{Handle(size)}}
		c.check(t, fmt.Sprint(size, " spans"), MatchRunRows)
	}
}

func TestWhichSpansARowOfTheirRunFits(t *testing.T) {
	row := Candidate{Input: 5, Agent: 1, Model: 1, End: rowEnd}
	for name, c := range map[string]struct {
		row, span Candidate
		want      Handle
	}{
		"equal counts of a step":        {row, Candidate{Input: 5, End: rowEnd}, 0},
		"equal counts that are zero":    {Candidate{Agent: 1, End: rowEnd}, Candidate{IsCall: true, Agent: 2, End: rowEnd}, 0},
		"equal counts of output":        {Candidate{Output: 5, Agent: 1}, Candidate{IsCall: true, Output: 5, Agent: 2}, 1},
		"a call of the agent and model": {row, Candidate{IsCall: true, Agent: 1, Model: 1}, 1},
		"a call of another agent":       {row, Candidate{IsCall: true, Agent: 2, End: rowEnd}, 0},
		"a call of another model":       {row, Candidate{IsCall: true, Model: 2, End: rowEnd}, 0},
		"a row that names neither":      {Candidate{Input: 5}, Candidate{IsCall: true, Agent: 2, Model: 2}, 1},
		"other counts at another time":  {row, Candidate{IsCall: true, Input: 9, Agent: 1, End: earlier}, 0},
		"other counts at no time":       {row, Candidate{IsCall: true, Input: 9}, 1},
		"other counts, a row, no time":  {Candidate{Input: 5}, Candidate{IsCall: true, Input: 9, End: earlier}, 1},
		"a step of another agent":       {row, Candidate{Agent: 2, End: rowEnd}, 0},
		"a step of another model":       {row, Candidate{Agent: 1, Model: 2, End: rowEnd}, 0},
		"a step and a row of no agent":  {Candidate{Input: 5}, Candidate{}, 0},
	} {
		matchCase{[]Candidate{c.row}, []Candidate{c.span}, []Handle{c.want}}.check(t, name, MatchRunRows)
	}
}

func TestWhichSpansMaySpendARow(t *testing.T) {
	for name, c := range map[string]struct {
		span RunSpan
		want bool
	}{
		"a call of the run":     {RunSpan{IsCall: true, Kind: record.KindChat, Run: 1}, true},
		"a call of another run": {RunSpan{IsCall: true, Run: 2}, false},
		"a plain step":          {RunSpan{}, true},
		"a tool":                {RunSpan{Kind: record.KindTool}, false},
		"a step with children":  {RunSpan{HasChildren: true}, false},
		"a made-up step":        {RunSpan{Flags: record.Synthetic}, false},
	} {
		if got := c.span.MaySpendRowOf(1); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestNoRowBelongsToTheSumOfTheRows(t *testing.T) {
	rows := []Candidate{{Input: 5, Output: 1, End: earlier}, {Input: 7, Output: 2, End: rowEnd}}
	for name, c := range map[string]matchCase{
		"their sum":         {slices.Clone(rows), []Candidate{{IsCall: true, Input: 12, Output: 3, End: rowEnd}}, []Handle{0, 0}},
		"a call of a model": {slices.Clone(rows), []Candidate{{IsCall: true, Model: 1, Input: 12, Output: 3, End: rowEnd}}, []Handle{0, 1}},
	} {
		c.check(t, name, MatchRunRows)
	}
}
