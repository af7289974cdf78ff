package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

// tangle makes spans with every fault: missing parents, cycles, copies, running
// copies, wrappers, echoes and ledger rows.
func tangle(random *rand.Rand, size int) []span {
	var spans []span
	for i := range size {
		trace := random.IntN(3)
		s := span{
			Trace: fmt.Sprint("t", trace), ID: fmt.Sprint("s", i), Name: fmt.Sprint("s", i),
			Kind:  []record.Kind{record.KindNone, record.KindChat, record.KindTool, record.KindAgent}[random.IntN(4)],
			Start: time.Duration(i+1) * 3 * second, End: time.Duration(i+1)*3*second + second,
		}
		if random.IntN(10) > 0 {
			s.Parent = fmt.Sprint("s", random.IntN(size+2))
		}
		if random.IntN(2) == 0 {
			s.In, s.Out, s.Model = uint32(100+i), uint32(1+random.IntN(50)), "m"
			s.Finish = record.Finish(random.IntN(7))
		}
		if trace == 0 {
			s.Run = "run"
		}
		spans = append(spans, s)
		copied := s
		switch random.IntN(8) {
		case 0:
			spans = append(spans, copied)
		case 1:
			copied.End, copied.In, copied.Out, copied.Flags = 0, 0, 0, record.Running
			spans = append(spans, copied)
		case 2:
			spans[len(spans)-1].Call = s.ID
			copied.Trace, copied.Parent, copied.Run, copied.Call, copied.Flags = "echoes", "", "", s.ID, record.SecondReport
			spans = append(spans, copied)
		case 3:
			spans = append(spans, ledgerRow("row"+s.ID, []string{"run", "other"}[random.IntN(2)], "", uint32(100+i), s.Out, s.End+time.Millisecond))
		}
	}
	return spans
}

func describe(snapshot *model.Snapshot) string {
	var traces []string
	for trace := range snapshot.Traces() {
		var out strings.Builder
		for s := range trace.Spans() {
			fmt.Fprintln(&out, trace.ID(), s.Depth(), s.ID(), s.IsCall(), s.Usage(), s.Finish(), s.Running(), s.Run(), s.Start(), s.End())
		}
		traces = append(traces, out.String())
	}
	slices.Sort(traces)
	return strings.Join(traces, "")
}

func TestOrderOfArrivalAndOfSnapshotsChangesNothing(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		spans := tangle(random, 1+random.IntN(60))
		want := describe(modeltest.Snapshot(spans...))

		random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
		store := modeltest.NewStore(model.Options{})
		for part := range slices.Chunk(spans, 1+random.IntN(9)) {
			store.Add(part...)
		}
		if got := describe(store.Snapshot()); got != want {
			t.Fatalf("seed %d:\n%s\nwant:\n%s", seed, got, want)
		}
	}
}

func TestTotalsAreTheSumOfTheirParts(t *testing.T) {
	same := func(a, b model.Totals) bool {
		closeEnough := math.Abs(a.Cost-b.Cost) < 1e-9
		a.Cost, b.Cost, a.Traces, b.Traces = 0, 0, 0, 0
		return closeEnough && a == b
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 2))
		spans := tangle(random, 600)
		for i := range spans {
			spans[i].Trace = "t"
		}
		snapshot := modeltest.Snapshot(spans...)
		var all model.Totals
		for s := range snapshot.Trace(0).Spans() {
			var parts model.Totals
			parts.AddSpan(s)
			all.AddSpan(s)
			for child := range s.Children() {
				below := child.Totals()
				parts.Add(&below)
			}
			if !same(s.Totals(), parts) {
				t.Fatalf("seed %d, %s: %+v, but its parts make %+v", seed, s.ID(), s.Totals(), parts)
			}
		}
		if !same(all, snapshot.Totals()) {
			t.Fatalf("seed %d: %+v, but the spans make %+v", seed, snapshot.Totals(), all)
		}
	}
}

func TestSnapshotsNeverChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	spans := tangle(random, 1500)
	random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	store := modeltest.NewStore(model.Options{})
	var readers sync.WaitGroup
	seen := map[*model.Snapshot]string{}
	for part := range slices.Chunk(spans, 300) {
		snapshot := store.Add(part...)
		seen[snapshot] = describe(snapshot)
		readers.Go(func() { describe(snapshot) })
	}
	readers.Wait()
	for snapshot, want := range seen {
		if describe(snapshot) != want {
			t.Fatal("a snapshot changed")
		}
	}
}
