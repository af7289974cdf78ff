package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// shapes runs a benchmark on a million spans in many traces and under one parent, and on a deep chain.
func shapes(b *testing.B, run func(*testing.B, *model.Snapshot)) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, shape := range []struct {
		name  string
		spans func() []span
	}{
		{"traces", func() []span { return randomTraces(random, 40_000, 25) }},
		{"wide", func() []span {
			spans := []span{{ID: "r", Name: "root"}}
			for i := range 1_000_000 {
				start := time.Duration(i+1) * ms
				spans = append(spans, span{
					ID: fmt.Sprint(i), Parent: "r", Model: "m", In: 1 + random.Uint32N(9000),
					Start: start, End: start + time.Duration(1+random.IntN(50))*ms, Finish: record.Finish(i % 50 / 49 * int(record.FinishLength)),
				})
			}
			return spans
		}},
		{"deep", func() []span { return chain(300_000) }},
	} {
		b.Run(shape.name, func(b *testing.B) {
			snapshot := modeltest.Snapshot(shape.spans()...)
			b.ReportAllocs()
			run(b, snapshot)
		})
	}
}

func BenchmarkWhy(b *testing.B) {
	shapes(b, func(b *testing.B, snapshot *model.Snapshot) {
		for b.Loop() {
			analysis.Survey(analysis.Set{Traces: snapshot.ByTime()})
		}
	})
}

func BenchmarkDiff(b *testing.B) {
	shapes(b, func(b *testing.B, snapshot *model.Snapshot) {
		side := analysis.SideOf(query.All(snapshot))
		for b.Loop() {
			analysis.Compare(side, side).Movers()
		}
	})
}

// BenchmarkKeys asks all that the explorer's jump keys and one row need.
func BenchmarkKeys(b *testing.B) {
	shapes(b, func(b *testing.B, snapshot *model.Snapshot) {
		a := analysis.Analyse(snapshot.Trace(0))
		middle := a.Trace().Span(a.Trace().Len() / 2)
		for b.Loop() {
			a.NextProblem(middle)
			a.StepBefore(middle)
			a.Costliest(1)
			a.Within(a.Trace().Root(), analysis.Truncated)
			a.FindingsAt(middle)
			a.SelfTime(middle)
		}
	})
}
