package model

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestNearestTreeIsAsNearAsAny(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		trees := make([]*tree, 1+random.IntN(8))
		for i := range trees {
			start := random.Int64N(100)
			trees[i] = &tree{home: uint32(i), start: start, end: start + random.Int64N(30)}
		}
		at := random.Int64N(140)
		distance := func(t *tree) int64 { return max(t.start-at, at-t.end, 0) }
		got := trees[nearestTree(inSequence(slices.Clone(trees)), at)]
		if i := slices.IndexFunc(trees, func(t *tree) bool { return distance(t) < distance(got) }); i >= 0 {
			t.Fatalf("at %d, %d..%d is nearer than %d..%d", at, trees[i].start, trees[i].end, got.start, got.end)
		}
	}
}

func TestATraceNamesEachOfManyRunsOnce(t *testing.T) {
	const runs = 3 * scanLimit
	var l ledger
	var only trace
	for i := range 2 * runs {
		l.note(&only, 1, &record.Record{Scope: record.Scope{Run: record.Symbol(1 + i%runs)}}, true)
	}
	if len(only.links.runs) != runs || len(l.runs[runs]) != 1 {
		t.Errorf("the trace names %d runs, want %d; the last has traces %v", len(only.links.runs), runs, l.runs[runs])
	}
}
