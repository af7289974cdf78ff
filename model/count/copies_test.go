package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

// spanCopy is the part of a record that the rules on copies look at.
type spanCopy struct {
	name       record.Symbol
	start, end int64
	input      uint32
	flags      record.Flags
}

func (c spanCopy) record() *record.Record {
	return &record.Record{
		Start: c.start, End: c.end, Usage: record.Usage{Input: c.input},
		Labels: record.Labels{Name: c.name, Flags: c.flags},
	}
}

func TestCopiesMergeTheSameInEitherOrder(t *testing.T) {
	const log, running, madeUp, timeless = record.Attachment, record.Running, record.Synthetic, record.DurationOnly
	for name, c := range map[string]struct{ a, b, want spanCopy }{
		"the higher count leads": {
			spanCopy{name: 1, input: 9}, spanCopy{name: 2, input: 5}, spanCopy{name: 1, input: 9}},
		"a log's own record leads the archive's": {
			spanCopy{name: 1, input: 5}, spanCopy{name: 2, input: 5, flags: record.Archived}, spanCopy{name: 1, input: 5}},
		"unless it has lost some of its count": {
			spanCopy{name: 1, input: 4}, spanCopy{name: 2, input: 5, flags: record.Archived}, spanCopy{name: 2, input: 5, flags: record.Archived}},
		"a finished copy leads a running one": {
			spanCopy{name: 1, start: 1, end: 2, input: 5}, spanCopy{name: 2, start: 1, input: 9, flags: running},
			spanCopy{name: 1, start: 1, end: 2, input: 5}},
		"even a running span leads a log": {
			spanCopy{name: 1, input: 5, flags: running}, spanCopy{name: 2, input: 9, flags: log},
			spanCopy{name: 1, input: 5, flags: running}},
		"a log adds counts and marks, but no times or failure": {
			spanCopy{start: 2, end: 3},
			spanCopy{start: 1, end: 9, input: 5, flags: log | record.Failed | record.Tripped | record.CoversChildren},
			spanCopy{start: 2, end: 3, input: 5, flags: record.Tripped | record.CoversChildren}},
		"the start event names the span": {
			spanCopy{name: 1, end: 2, input: 5}, spanCopy{name: 2, start: 1}, spanCopy{name: 2, start: 1, end: 2, input: 5}},
		"a start event may have no name": {
			spanCopy{name: 1, end: 2, input: 5}, spanCopy{start: 1}, spanCopy{name: 1, start: 1, end: 2, input: 5}},
		"a whole copy is no start event": {
			spanCopy{name: 1, end: 2, input: 5}, spanCopy{name: 2, start: 1, end: 2}, spanCopy{name: 1, start: 1, end: 2, input: 5}},
		"a copy with no times is no start event": {
			spanCopy{name: 1, end: 2, input: 5}, spanCopy{name: 2}, spanCopy{name: 1, end: 2, input: 5}},
		"the span covers both times": {
			spanCopy{start: 2, end: 3, input: 5}, spanCopy{start: 1, end: 4}, spanCopy{start: 1, end: 4, input: 5}},
		"a duration does not lengthen times": {
			spanCopy{start: 2, end: 3, input: 5}, spanCopy{end: 9, flags: timeless}, spanCopy{start: 2, end: 3, input: 5}},
		"times do not lengthen a duration": {
			spanCopy{end: 1, input: 5, flags: timeless}, spanCopy{start: 2, end: 3}, spanCopy{end: 1, input: 5, flags: timeless}},
		"either copy fails the span": {
			spanCopy{input: 5}, spanCopy{flags: record.Failed}, spanCopy{input: 5, flags: record.Failed}},
		"it runs until a copy ends": {
			spanCopy{input: 5}, spanCopy{flags: running}, spanCopy{input: 5, flags: running}},
		"a copy may end it with no time": {
			spanCopy{input: 5, flags: running}, spanCopy{flags: running | record.Ended}, spanCopy{input: 5, flags: record.Ended}},
		"a recorded copy makes it real": {
			spanCopy{input: 5, flags: madeUp}, spanCopy{}, spanCopy{input: 5}},
		"two made-up copies stay so": {
			spanCopy{flags: madeUp}, spanCopy{flags: madeUp}, spanCopy{flags: madeUp}},
	} {
		symbols := record.NewSymbols()
		for _, got := range []*record.Record{Merge(c.a.record(), c.b.record(), symbols), Merge(c.b.record(), c.a.record(), symbols)} {
			if *got != *c.want.record() {
				t.Errorf("%s: got %+v, want %+v", name, *got, c.want)
			}
		}
	}
}

func TestTheNewerOfEqualCopiesLeads(t *testing.T) {
	if got := Merge(spanCopy{name: 1, input: 5}.record(), spanCopy{name: 2, input: 5}.record(), record.NewSymbols()); got.Name != 2 {
		t.Errorf("the name is %d", got.Name)
	}
}

func TestCopiesThatDifferInAFigureMergeAlikeInAnyOrder(t *testing.T) {
	for _, pair := range []string{
		"end=1 name=a | end=2 name=b", "in=4 out=2 | in=5 out=1", "in=5 read=1 | in=5 read=2", "in=5 write=1 | in=5 write=2",
		"out=5 reasoning=1 | out=5 reasoning=2", "finish=2 | finish=5", "model=a | model=b",
	} {
		symbols := record.NewSymbols()
		a, b := parsePair(t, symbols, pair)
		if *Merge(new(*a), new(*b), symbols) != *b || *Merge(new(*b), new(*a), symbols) != *b {
			t.Errorf("%s: the second does not always lead", pair)
		}
		a.IDIsChecked = true
		if got := Merge(b, a, symbols); got != a {
			t.Errorf("%s: a reducer's later record does not lead", pair)
		}
	}
}
