package count

import (
	"slices"
	"testing"
	"time"
)

// matchCase gives rows and spans, and for each row the number of its span, from 1, or 0.
type matchCase struct {
	rows, spans []Candidate
	want        []Handle
}

func (c matchCase) check(t *testing.T, name string, match func(rows, spans []Candidate)) {
	t.Helper()
	for _, candidates := range [][]Candidate{c.rows, c.spans} {
		for i := range candidates {
			candidates[i].Handle = Handle(i + 1)
		}
	}
	match(c.rows, c.spans)
	var got []Handle
	for _, row := range c.rows {
		got = append(got, row.Match)
		if row.Match != 0 && c.spans[row.Match-1].Match != row.Handle {
			t.Errorf("%s: span %d does not have row %d", name, row.Match, row.Handle)
		}
	}
	if !slices.Equal(got, c.want) {
		t.Errorf("%s: got %v, want %v", name, got, c.want)
	}
}

const twoSeconds = int64(2 * time.Second)

func TestPairing(t *testing.T) {
	type list = []Candidate
	sameAgent := rowRule{byCounts, func(row, span *Candidate) bool { return row.Agent == span.Agent }}
	for name, c := range map[string]matchCase{
		"in order of time": {list{{End: 2}, {End: 1}}, list{{End: 3}, {End: 4}}, []Handle{2, 1}},
		"then of arrival":  {list{{}, {}, {}}, list{{}, {}}, []Handle{1, 2, 0}},
		"within a group":   {list{{Input: 1}, {Input: 2}, {Output: 1}}, list{{Output: 1}, {Input: 3}, {Input: 2}}, []Handle{0, 3, 1}},
		"each span once":   {list{{}, {}, {Agent: 1}}, list{{Agent: 1}, {}}, []Handle{2, 0, 1}},
	} {
		c.check(t, name, sameAgent.pair)
	}
}

// A span is given up only if the queue is long and the rows have passed the middle of those tried.
func TestWhenASpanIsGivenUp(t *testing.T) {
	const long = maxSpansTried + 1
	row := &Candidate{Input: 1, End: 10 + twoSeconds}
	for name, c := range map[string]struct {
		length        int
		first, middle Candidate
		want          bool
	}{
		"matched":                    {1, Candidate{Input: 1, Match: 1}, Candidate{}, true},
		"of an earlier group":        {1, Candidate{}, Candidate{}, true},
		"a short queue":              {maxSpansTried, Candidate{Input: 1}, Candidate{Input: 1, Match: 1}, false},
		"the middle is matched":      {long, Candidate{Input: 1}, Candidate{Input: 1, Match: 1}, true},
		"the middle is long over":    {long, Candidate{Input: 1}, Candidate{Input: 1, End: 9}, true},
		"the middle is just over":    {long, Candidate{Input: 1}, Candidate{Input: 1, End: 10}, false},
		"the middle has no time":     {long, Candidate{Input: 1}, Candidate{Input: 1}, false},
		"the middle is a later kind": {long, Candidate{Input: 1}, Candidate{Input: 2, End: 9}, false},
	} {
		queue := slices.Repeat([]*Candidate{&c.first}, c.length)
		if c.length > 1 {
			queue[maxSpansTried/2] = &c.middle
		}
		if got := (rowRule{group: byCounts}).isPast(queue, row); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestEndsTogether(t *testing.T) {
	for ends, want := range map[[2]int64]bool{
		{1, 1 + twoSeconds}: true, {1 + twoSeconds, 1}: true,
		{1, 2 + twoSeconds}: false, {2 + twoSeconds, 1}: false,
		{0, 1}: false, {1, 0}: false,
	} {
		if got := endsTogether(&Candidate{End: ends[0]}, &Candidate{End: ends[1]}); got != want {
			t.Errorf("%v: got %v", ends, got)
		}
	}
}
