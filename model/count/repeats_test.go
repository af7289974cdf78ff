package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestTheNthRepeatOfEachFileGetsTheSameID(t *testing.T) {
	const hash = record.ID(7)
	var repeats Repeats
	for _, c := range []struct {
		name       string
		flags      record.Flags
		file       uint32
		trace      TraceKey
		seenInFile bool
		want       record.ID
	}{
		{"a record with an id of its own", 0, 1, 1, true, hash},
		{"the second of a file", record.Anonymous, 1, 1, true, hash.Next()},
		{"the third", record.Anonymous, 1, 1, true, hash.Next().Next()},
		{"the first of another file", record.Anonymous, 2, 1, false, hash},
		{"its second", record.Anonymous, 2, 1, true, hash.Next()},
		{"the second of another trace", record.Anonymous, 1, 2, true, hash.Next()},
	} {
		r := record.Record{ID: hash, Labels: record.Labels{Flags: c.flags}, Origin: record.Origin{File: c.file}}
		changed := repeats.Renumber(&r, c.trace, func() bool { return c.seenInFile })
		if r.ID != c.want || changed != (c.want != hash) {
			t.Errorf("%s: got %x (changed: %v), want %x", c.name, r.ID, changed, c.want)
		}
	}
}

func TestARepeatToAFractionOfASecondIsInDoubt(t *testing.T) {
	for line, want := range map[string]bool{
		"1 in=5 end=1500000000":          true,
		"1 in=5 end=1000000000":          false,
		"1 in=5":                         false,
		"1 in=5 end=1500000000 timeless": false,
		"1 end=1500000000":               false,
	} {
		symbols := record.NewSymbols()
		r := parseRecord(t, symbols, line)
		DoubtRepeat(&r, symbols)
		if got := r.Doubts != 0; got != want {
			t.Errorf("%s: in doubt is %v", line, got)
		}
	}
}
