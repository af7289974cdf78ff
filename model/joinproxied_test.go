package model_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestAProxiedCallCountsOnceWhicheverReportComesFirst(t *testing.T) {
	type report struct {
		trace         string
		flags         record.Flags
		id            record.Key
		input, output uint32
	}
	for name, test := range map[string]struct {
		reports []report
		calls   int32
	}{
		"the proxy first":         {[]report{{"run", record.Proxied, 1, 100, 7}, {"app", 0, 0, 100, 7}}, 1},
		"the program first":       {[]report{{"app", 0, 0, 100, 7}, {"run", record.Proxied, 1, 100, 7}}, 1},
		"an id of the program's":  {[]report{{"run", record.Proxied, 1, 100, 7}, {"app", 0, 3, 100, 7}, {"gateway", 0, 3, 100, 7}}, 1},
		"no proxy":                {[]report{{"run", 0, 1, 100, 7}, {"app", 0, 0, 100, 7}}, 2},
		"two requests, one id":    {[]report{{"run", record.Proxied, 1, 100, 7}, {"run", record.Proxied, 1, 100, 7}}, 2},
		"one is counted by an id": {[]report{{"run", record.Proxied, 1, 0, 0}, {"run", record.Proxied, 3, 100, 7}, {"app", 0, 1, 100, 7}}, 2},
	} {
		store := model.NewStore(model.Options{})
		for i, r := range test.reports {
			store.Upsert(&record.Record{
				Trace: store.Symbols().Intern(r.trace), ID: record.ID(i + 1), Start: 1e9, End: 2e9, Call: r.id,
				Labels: record.Labels{Kind: record.KindChat, Flags: r.flags}, Usage: record.Usage{Input: r.input, Output: r.output},
			})
			store.Snapshot()
		}
		if got := store.Snapshot().Totals().Calls; got != test.calls {
			t.Errorf("%s: %d calls, want %d", name, got, test.calls)
		}
	}
}
