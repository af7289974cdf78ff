package count

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

// settleCopies takes files, which are separated by "||" and numbered from 1, of spans, which are
// separated by "|". A span that begins with "shared" was first given by another file. It returns
// the files that give way, and the doubts.
func settleCopies(t *testing.T, script string) string {
	t.Helper()
	symbols := record.NewSymbols()
	files := strings.Split(script, "||")
	withKeyedSpans := map[uint32]bool{}
	for i, file := range files {
		if strings.Contains(file, "keyed") {
			withKeyedSpans[uint32(i+1)] = true
		}
	}
	copies := NewRedactedCopies(symbols, withKeyedSpans)
	for i, file := range files {
		for span := range strings.SplitSeq(file, "|") {
			facts, isShared := strings.CutPrefix(strings.TrimSpace(span), "shared")
			r := parseRecord(t, symbols, "1 "+facts)
			if isShared {
				copies.AddShared(&r, uint32(i+1))
			} else {
				copies.Add(&r, uint32(i+1))
			}
		}
	}
	givingWay, doubts := copies.Settle()
	outcome := fmt.Sprint(slices.Sorted(maps.Keys(givingWay)))
	for _, raised := range doubts {
		outcome += map[record.Doubt]string{likelyCopy: " likely", partlyCopy: " partly"}[raised.Doubt]
	}
	return outcome
}

func TestARedactedCopyGivesWayToItsOriginal(t *testing.T) {
	for _, c := range []struct{ name, files, want string }{
		{"the same facts", "in=5 start=9 || keyed in=5 start=9", "[2]"},
		{"another input", "in=5 start=9 || keyed in=6 start=9", "[]"},
		{"another output", "out=5 start=9 || keyed out=6 start=9", "[]"},
		{"another time", "in=5 start=9 || keyed in=5 start=8", "[]"},
		{"another model", "model=a start=9 || keyed model=b start=9", "[]"},
		{"another tool", "tool=a start=9 || keyed tool=b start=9", "[]"},
		{"another trace", "trace=a start=9 || keyed trace=b start=9", "[]"},
		{"another outcome", "start=9 || keyed start=9 failed", "[]"},
		{"a hashed trace differs in a copy", "trace=a hashedtrace start=9 || keyed trace=b hashedtrace start=9", "[2]"},
		{"a copy has the time of the children", "trace=a covers || keyed trace=a covers start=9", "[2]"},
		{"a stand-in is no original", "start=9 synthetic || keyed start=9", "[]"},
		{"nor is an attachment", "start=9 attachment || keyed start=9", "[]"},
		{"nor is a span of the same file", "start=9 | keyed start=9", "[]"},
		{"each needs an original of its own", "start=9 || keyed start=9 | keyed start=9", "[]"},
		{"two have two", "start=9 | start=9 || keyed start=9 | keyed start=9", "[2]"},
		{"a span that kept its id needs none", "start=9 || keyed start=9 | start=8", "[2]"},
		{"of equal copies, the first stays", "keyed start=9 || keyed start=9", "[2]"},
		{"the fuller copy stays", "keyed start=9 || keyed start=9 | keyed start=8", "[1]"},
		{"two copies of one original", "start=9 || keyed start=9 || keyed start=9", "[2 3]"},

		{"counts alone may be chance", "in=5 || keyed in=5", "[2] likely"},
		{"not those of two calls", "in=5 | in=6 || keyed in=5 | keyed in=6", "[2]"},
		{"steps without tokens prove little", "tool=a | tool=b || keyed tool=a | keyed tool=b", "[2] likely"},
		{"a request is named", "trace=a in=5 || keyed trace=a in=5", "[2]"},
		{"a run is no request", "trace=a run=a in=5 || keyed trace=a run=a in=5", "[2] likely"},
		{"nor is the trace of loose steps", "trace=steps in=5 || keyed trace=steps in=5", "[2] likely"},
		{"nor that of loose calls", "trace=calls in=5 || keyed trace=calls in=5", "[2] likely"},
		{"the files share a span", "in=5 || keyed in=5 | shared", "[2]"},
		{"they share only a stand-in", "in=5 || keyed in=5 | shared synthetic", "[2] likely"},
		{"they share only a span with a new id", "in=5 || keyed in=5 | shared keyed", "[2] likely"},
		{"one copy is given twice", "keyed in=5 || shared keyed", "[2]"},

		{"one timed call of many", "in=5 start=9 || keyed in=5 start=9 | keyed in=6 | keyed in=7", "[] partly"},
		{"one timed step of many", "start=9 || keyed start=9 | keyed in=6", "[]"},
		{"one call without a time", "in=5 || keyed in=5 | keyed in=6", "[]"},
		{"half of the calls", "in=1 | in=2 || keyed in=1 | keyed in=2 | keyed in=3 | keyed in=4", "[] partly"},
		{"under half", "in=1 | in=2 || keyed in=1 | keyed in=2 | keyed in=3 | keyed in=4 | keyed in=5", "[]"},
	} {
		if got := settleCopies(t, c.files); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
