package query_test

import (
	"sync"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
)

// million has about 40,000 traces. Its attributes are in memory, so searching them
// leaves out the time to read the input again.
var million = sync.OnceValue(func() *model.Snapshot { return modeltest.Snapshot(randomSpans(1, 1_000_000, 50)...) })

func benchEach(b *testing.B, texts []string, run func(*testing.B, *model.Snapshot, string)) {
	for _, text := range texts {
		b.Run(text, func(b *testing.B) {
			snapshot := million()
			b.ReportAllocs()
			for b.Loop() {
				run(b, snapshot, text)
			}
		})
	}
}

func BenchmarkFilter(b *testing.B) {
	benchEach(b, []string{"finish:length", "agent:critic,planner cost>0.01 duration>2s", "-kind:tool", "at:14:03", "top_k>3", "tier:gold", "refund"},
		func(b *testing.B, snapshot *model.Snapshot, text string) { where(b, snapshot, text) })
}

func BenchmarkRegroup(b *testing.B) {
	benchEach(b, []string{"model", "agent,name", "day", "trace", "tier"},
		func(b *testing.B, snapshot *model.Snapshot, by string) { summarise(b, query.All(snapshot), by) })
}

func BenchmarkChart(b *testing.B) {
	benchEach(b, []string{"all"}, func(b *testing.B, snapshot *model.Snapshot, _ string) {
		must(query.Chart(b.Context(), query.All(snapshot), query.Frame{Bins: 8, Points: 60, Zone: time.UTC}))
	})
}

func BenchmarkCheck(b *testing.B) {
	benchEach(b, []string{"p95(duration) < 2s", "length_rate < 10% over 5m", "sum(tokens) < 200k over 1m", "p95(duration) < 2s over 1h where is:call"},
		func(b *testing.B, snapshot *model.Snapshot, rule string) { check(b, snapshot, rule) })
}
