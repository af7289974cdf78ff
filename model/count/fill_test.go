package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

// recordOf returns a record with n in every field that Fill takes, apart from times and usage.
func recordOf(n uint8) record.Record {
	s := record.Symbol(n)
	r := record.Record{
		Parent: record.ID(n), Cost: float64(n), Call: record.Key(n),
		Scope: record.Scope{Agent: s, Run: s, Session: s, Project: s, User: s},
		Labels: record.Labels{
			Name: s, Title: s, Model: s, RequestModel: s, Provider: s, Address: s, Tool: s, Service: s,
			FinishWord: s, ErrorType: s, Doubts: s, Kind: record.Kind(n), Finish: record.Finish(n),
		},
	}
	for measure := range r.Measures {
		r.Measures[measure] = record.Amount(n)
	}
	return r
}

func TestFillTakesOnlyWhatIsLacking(t *testing.T) {
	other := recordOf(2)
	for own, want := range map[uint8]uint8{0: 2, 1: 1} {
		r := recordOf(own)
		Fill(&r, &other)
		if r != recordOf(want) {
			t.Errorf("a record of %d became %+v", own, r)
		}
	}
}

func TestFillTimes(t *testing.T) {
	const row, timeless = record.LedgerRow, record.DurationOnly
	timedRow := spanCopy{start: 3, end: 5, flags: row}
	for name, c := range map[string]struct{ own, other, want spanCopy }{
		"no times":                {spanCopy{}, spanCopy{start: 3, end: 5}, spanCopy{start: 3, end: 5}},
		"a duration":              {spanCopy{}, spanCopy{end: 5, flags: timeless}, spanCopy{end: 5, flags: timeless}},
		"a log's time":            {spanCopy{}, spanCopy{end: 5, flags: record.Attachment}, spanCopy{}},
		"a start of its own":      {spanCopy{start: 1}, timedRow, spanCopy{start: 1}},
		"an end and a row":        {spanCopy{end: 9}, timedRow, spanCopy{start: 7, end: 9}},
		"an end and a span":       {spanCopy{end: 9}, spanCopy{start: 3, end: 5}, spanCopy{end: 9}},
		"a row with no start":     {spanCopy{end: 9}, spanCopy{end: 5, flags: row}, spanCopy{end: 9}},
		"a row with no end":       {spanCopy{end: 9}, spanCopy{start: 3, flags: row}, spanCopy{end: 9}},
		"a duration and a row":    {spanCopy{end: 9, flags: timeless}, timedRow, spanCopy{end: 9, flags: timeless}},
		"a row and a copy of one": {spanCopy{end: 9, flags: row}, timedRow, spanCopy{end: 9, flags: row}},
	} {
		got := c.own.record()
		Fill(got, c.other.record())
		if *got != *c.want.record() {
			t.Errorf("%s: got %d to %d with flags %b, want %+v", name, got.Start, got.End, got.Flags, c.want)
		}
	}
}

func TestFillTakesOnlyCountsThatFit(t *testing.T) {
	type usage = record.Usage
	all := usage{Input: 10, Output: 5, CacheRead: 6, CacheWrite: 4, CacheWriteHour: 4, Reasoning: 5}
	small := usage{Input: 20, Output: 9, CacheRead: 1, CacheWrite: 5, CacheWriteHour: 1, Reasoning: 1}
	for name, c := range map[string]struct{ own, other, want usage }{
		"none of its own":      {usage{}, all, all},
		"all of its own":       {small, all, small},
		"reads that just fit":  {usage{Input: 10, CacheWrite: 4}, usage{CacheRead: 6}, usage{Input: 10, CacheRead: 6, CacheWrite: 4}},
		"too many reads":       {usage{Input: 10, CacheWrite: 5}, usage{CacheRead: 6}, usage{Input: 10, CacheWrite: 5}},
		"too many writes":      {usage{Input: 10, CacheRead: 5}, usage{CacheWrite: 6}, usage{Input: 10, CacheRead: 5}},
		"too many long writes": {usage{Input: 10, CacheWrite: 3}, usage{CacheWriteHour: 4}, usage{Input: 10, CacheWrite: 3}},
		"too much reasoning":   {usage{Output: 3}, usage{Output: 9, Reasoning: 4}, usage{Output: 3}},
		"reasoning left out":   {usage{Output: 3}, usage{Output: 7, Reasoning: 4}, usage{Output: 7, Reasoning: 4}},
		"reasoning already in": {usage{Output: 3, Reasoning: 1}, usage{Output: 7, Reasoning: 4}, usage{Output: 3, Reasoning: 1}},
	} {
		got := record.Record{Usage: c.own}
		Fill(&got, &record.Record{Usage: c.other})
		if got.Usage != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got.Usage, c.want)
		}
	}
}
