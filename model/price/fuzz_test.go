package price_test

import (
	"math"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
)

func FuzzOverride(f *testing.F) {
	for _, text := range []string{"3/15", "gpt-4o=2.50/10/1.25", "llama3.2:8b=local", "us.anthropic.claude-sonnet-4-5-v1:0=$3/1e1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var overrides []price.Override
		if override, err := price.ParseOverride(text); err == nil {
			overrides = append(overrides, override)
		}
		store := model.NewStore(model.Options{Pricer: price.New(overrides...)})
		for i, name := range []string{"gpt-4o", text} {
			call := record.Record{Trace: store.Symbols().Intern("t"), ID: record.ID(i + 1), Usage: record.Usage{Input: 9, CacheRead: 3, Output: 5}}
			call.Model = store.Symbols().Intern(name)
			store.Upsert(&call)
		}
		if cost := store.Snapshot().Totals().Cost; cost < 0 || math.IsNaN(cost) || math.IsInf(cost, 0) {
			t.Errorf("cost %v", cost)
		}
	})
}
