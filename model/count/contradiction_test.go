package count

import (
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// parseInMilliseconds is parseRecord, with times in milliseconds.
func parseInMilliseconds(t *testing.T, symbols *record.Symbols, line string) *record.Record {
	t.Helper()
	r := parseRecord(t, symbols, line)
	r.Start *= int64(time.Millisecond)
	r.End *= int64(time.Millisecond)
	return &r
}

func parsePair(t *testing.T, symbols *record.Symbols, pair string) (a, b *record.Record) {
	t.Helper()
	first, second, _ := strings.Cut(pair, "|")
	return parseInMilliseconds(t, symbols, "1 "+first), parseInMilliseconds(t, symbols, "1 "+second)
}

func TestRecordsThatContradictEachOther(t *testing.T) {
	for pair, want := range map[string]bool{
		"start=1 end=2 | start=2 end=3":                                       true,
		"start=1 end=3 | start=2 end=4":                                       false,
		"start=1000 end=1001 | start=1999 end=2000":                           false,
		"start=1 | start=2002":                                                true,
		"start=1 | start=2001 end=2005":                                       false,
		"start=1 | end=9000":                                                  false,
		"start=1000 end=1300 | start=1700 end=2000":                           false,
		"start=1000 end=1300 | start=2000 end=2300":                           true,
		"start=1000 end=1300 | start=2001 end=2300":                           true,
		"start=1 end=2 | start=2 end=3 attachment":                            false,
		"start=1 end=2 in=5 call=x | start=2 end=3 in=5 call=x":               true,
		"in=5 call=x | in=5 call=y":                                           true,
		"call=x | in=5 call=y":                                                false,
		"start=1 end=2 call=x | start=2 end=3 call=y":                         true,
		"start=1 in=5 model=a | start=1 in=7 model=b":                         true,
		"start=1 in=5 model=a | start=1 in=5 model=b":                         false,
		"start=1 in=5 model=a | start=1 in=7 model=a-001":                     false,
		"start=1 in=5 model=a | start=1 in=7":                                 false,
		"in=5 model=a | in=7 model=a":                                         true,
		"in=5 model=a call=x | in=7 model=a call=x":                           false,
		"end=1 in=5 model=a call=x | end=700000 in=7 model=a call=x":          true,
		"in=5 model=a running | in=7 model=a":                                 false,
		"in=5 model=a | in=7 out=1 model=a":                                   false,
		"in=5 model=a | in=7 read=2 model=a":                                  false,
		"in=5 | in=7 model=a":                                                 false,
		"in=5 out=1 finish=5 | in=5 out=2 finish=2":                           true,
		"in=5 out=1 | in=5 out=2 finish=2":                                    false,
		"in=5 out=2 finish=2 | in=5 out=2 finish=2":                           false,
		"end=1 in=5 | end=700000 in=5":                                        true,
		"end=1 in=5 | end=500000 in=5":                                        false,
		"end=1 in=5 | end=700000":                                             false,
		"end=1 in=5 timeless | end=700000 in=5 timeless":                      false,
		"start=1 end=9 in=5 out=1 model=a | start=2 end=8 in=7 out=1 model=a": true,
	} {
		symbols := record.NewSymbols()
		a, b := parsePair(t, symbols, pair)
		if contradicts(a, b, symbols) != want || contradicts(b, a, symbols) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestAnUpdateThatMayBeAnotherCallIsInDoubt(t *testing.T) {
	for pair, want := range map[string]bool{
		"in=5 | in=7":                 true,
		"in=5 | in=5":                 false,
		"start=1 in=5 | start=1 in=7": false,
		"call=x in=5 | call=x in=7":   false,
		"in=5 | in=7 logged":          false,
		"in=5 attachment | in=7":      false,
	} {
		symbols := record.NewSymbols()
		stored, next := parsePair(t, symbols, pair)
		DoubtUpdate(stored, next, symbols)
		if got := next.Doubts != 0; got != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestOnlyAWholeSecondMayBeRoundedToOne(t *testing.T) {
	const second = int64(time.Second)
	if !isSameMoment(5*second, 5*second+second/2) || !isSameMoment(5*second+second/2, 5*second) || isSameMoment(5*second+1, 5*second+second/2) {
		t.Error("a time with a fraction is exact, and one without may be rounded")
	}
}
