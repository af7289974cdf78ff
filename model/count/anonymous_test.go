package count

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

var keyOfText = record.KeyOf("the whole line")

// identifyFlat identifies a line for parseRecord, which has usage if it has an input.
func identifyFlat(t *testing.T, line string, timestamp int64) record.Record {
	t.Helper()
	symbols := record.NewSymbols()
	r := parseRecord(t, symbols, line)
	flat := FlatRecord{Record: &r, Timestamp: timestamp, HasUsage: r.Usage.Input != 0}
	flat.Identify(symbols, func() record.Key { return keyOfText })
	return r
}

func TestWhenARecordIsKnownByItsText(t *testing.T) {
	const year = int64(365 * 24 * time.Hour)
	for _, c := range []struct {
		name, line string
		timestamp  int64
		want       bool
	}{
		{"a precise time", "0", year + 1, false},
		{"a precise start", "0 start=1790000000500000000", 0, false},
		{"a precise end", "0 end=1790000000500000000", 0, false},
		{"a time from the start of the run", "0", year - 1, true},
		{"a whole second", "0 trace=t", year, true},
		{"counts in a request", "0 trace=t in=5", 0, false},
		{"counts in a run", "0 trace=r run=r in=5", 0, true},
		{"counts in a run, with a time", "0 trace=r run=r in=5", year, false},
		{"counts with a time, in no run", "0 in=5", year, true},
	} {
		r := identifyFlat(t, c.line, c.timestamp)
		if got := r.ID == keyOfText.ID(); got != c.want || !r.Flags.Has(record.Anonymous) {
			t.Errorf("%s: known by its text: %v; flags %b", c.name, got, r.Flags)
		}
	}
}

func TestTheIDOfAFlatRecordIsThatOfRecordings(t *testing.T) {
	symbols := record.NewSymbols()
	r := parseRecord(t, symbols, "0 trace=q name=ask agent=a tool=b model=m in=5 out=2 failed")
	flat := FlatRecord{Record: &r, Timestamp: 1790000001e9, Duration: 2 * time.Second, RequestID: r.Trace, HasUsage: true}
	flat.Identify(symbols, nil)
	if want := record.ID(0xf47bb493b211fb93); r.ID != want {
		t.Errorf("id %#x, want %#x", r.ID, want)
	}
}

func TestACallWithNoTraceGetsAKey(t *testing.T) {
	for line, want := range map[string]record.Key{
		"1 in=5":         keyOfText.With(1),
		"1 in=5 call=c":  record.KeyOf("c"),
		"1 in=5 trace=t": 0,
		"1":              0,
	} {
		if r := identifyFlat(t, line, 0); r.Call != want || r.ID != 1 || r.Flags&^record.HashesText != 0 {
			t.Errorf("%s: %+v", line, r)
		}
	}
}
