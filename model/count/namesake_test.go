package count

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestEachRecordFindsItsNamesake(t *testing.T) {
	// Want has a letter for the span of each record.
	for script, want := range map[string]string{
		"start=1 end=2 | start=3 end=4 | start=5 end=6 | start=3 end=4 | start=1 end=2": "abcba",
		"start=1 end=2 | start=3 end=4 | start=3 running":                               "abb",
		"start=1 | end=2 | start=3 | end=4 | start=1 | end=2 | start=3 | end=4":         "aabbaabb",
		"start=1 end=2 | start=3 | end=4 attachment":                                    "aba",
		"in=1 model=m | in=2 model=m | in=3 model=m | in=2 model=m":                     "abcb",
		"end=1 in=1 model=m | end=1 in=2 model=m | end=1 in=1 model=m":                  "aba",
		"start=1 in=1 model=a | start=1 in=2 model=b | start=1 in=3 model=c":            "abc",
	} {
		symbols := record.NewSymbols()
		spans := map[record.ID]*record.Record{}
		letters := map[record.ID]rune{}
		var namesakes []record.ID
		find := func(id record.ID) (record.Record, bool) {
			if spans[id] == nil {
				return record.Record{}, false
			}
			return *spans[id], true
		}
		var got []rune
		for line := range strings.SplitSeq(script, "|") {
			r := parseInMilliseconds(t, symbols, "1 "+line)
			id := NamesakeID(r, namesakes, find, symbols)
			if spans[id] != nil {
				r = Merge(spans[id], r, symbols)
			} else {
				letters[id] = rune('a' + len(spans))
			}
			if spans[id] == nil && id != 1 {
				namesakes = append(namesakes, id)
			}
			spans[id] = r
			got = append(got, letters[id])
		}
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", script, string(got), want)
		}
	}
}

func TestAChildGoesUnderTheNamesakeOfItsTime(t *testing.T) {
	timed := NewParents([]Namesake{{1, Interval{20, 30}, 7}, {2, Interval{10, 20}, 8}, {3, Interval{}, 8}})
	untimed := NewParents([]Namesake{{1, Interval{}, 7}, {2, Interval{}, 8}})
	for name, c := range map[string]struct{ got, want record.ID }{
		"from the start of one": {timed.Of(Interval{20, 22}, 8), 1},
		"to the end of one":     {timed.Of(Interval{18, 20}, 7), 2},
		"with no time":          {timed.Of(Interval{}, 8), 2},
		"where they have none":  {untimed.Of(Interval{18, 20}, 8), 2},
		"in another file":       {untimed.Of(Interval{}, 9), 0},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d, want %d", name, c.got, c.want)
		}
	}
}
