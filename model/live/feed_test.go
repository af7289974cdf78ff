package live_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

type span = modeltest.Span

const (
	second = time.Second
	row    = record.LedgerRow | record.Anonymous
)

// watch is a store and its monitor.
type watch struct {
	t       *testing.T
	store   *modeltest.Store
	monitor *live.Monitor
	first   live.Report
}

func newWatch(t *testing.T, options live.Options, history ...span) *watch {
	w := &watch{t: t, store: modeltest.NewStore(model.Options{}), monitor: live.NewMonitor(options)}
	w.first = w.add(history...)
	return w
}

func (w *watch) add(spans ...span) live.Report {
	w.t.Helper()
	report, err := w.monitor.Observe(w.t.Context(), w.store.Add(spans...))
	if err != nil {
		w.t.Fatal(err)
	}
	return report
}

func describe(report live.Report) (lines []string) {
	for _, c := range report.Changes {
		trace, id := c.IDs()
		lines = append(lines, fmt.Sprintf("%s %s/%s", [...]string{"landed", "changed", "relabelled", "withdrawn"}[c.News], trace, id))
	}
	return lines
}

func filter(t *testing.T, text string) *query.Filter {
	t.Helper()
	f, err := query.ParseFilter(text, modeltest.Epoch)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestChanges(t *testing.T) {
	type step struct {
		add  span
		want []string
	}
	call := span{ID: "c", Parent: "p", Kind: record.KindChat, Model: "m", Start: second, End: 2 * second, In: 10, Out: 5}
	with := func(s span, change func(*span)) span { change(&s); return s }
	inRun := with(call, func(s *span) { s.Run = "run" })
	itsRow := span{Trace: "run", Run: "run", ID: "r", Kind: record.KindChat, Model: "m", Agent: "critic", End: 2 * second, In: 10, Out: 5, Flags: row}
	for name, c := range map[string]struct {
		filter string
		steps  []step
	}{
		"a call lands when it ends, once": {"", []step{
			{span{ID: "c", Kind: record.KindChat, Start: second, Flags: record.Running}, nil},
			{call, []string{"landed t/c"}}, {call, nil}, {span{ID: "p", Name: "root"}, nil},
		}},
		"only a span that failed lands": {"", []step{
			{span{ID: "a", Kind: record.KindTool}, nil}, {span{ID: "b", Kind: record.KindTool, Error: "timeout"}, []string{"landed t/b"}},
		}},
		"more tokens, then an agent": {"", []step{
			{call, []string{"landed t/c"}},
			{with(call, func(s *span) { s.Out = 9 }), []string{"changed t/c"}},
			{span{ID: "p", Agent: "planner"}, []string{"relabelled t/c"}},
		}},
		"a call turns out to be a wrapper": {"", []step{
			{span{ID: "p", In: 10, Out: 5, Start: second, End: 3 * second}, []string{"landed t/p"}},
			{call, []string{"landed t/c", "withdrawn t/p"}},
		}},
		"a row, then its span":     {"", []step{{itsRow, []string{"landed run/r"}}, {inRun, []string{"relabelled run/r"}}}},
		"a span, then its row":     {"", []step{{inRun, []string{"landed t/c"}}, {itsRow, []string{"relabelled t/c"}}}},
		"a row for a running span": {"", []step{{with(inRun, func(s *span) { s.End, s.In, s.Out, s.Flags = 0, 0, 0, record.Running }), nil}, {itsRow, []string{"landed t/c"}}}},
		"a call meets the filter late": {"agent:planner", []step{
			{call, nil}, {span{ID: "p", Agent: "planner"}, []string{"landed t/c"}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatch(t, live.Options{Filter: filter(t, c.filter)})
			for i, step := range c.steps {
				if got := describe(w.add(step.add)); !slices.Equal(got, step.want) {
					t.Fatalf("step %d: got %q, want %q", i, got, step.want)
				}
			}
		})
	}
}

func TestHistoryIsTheLastByTime(t *testing.T) {
	var history []span
	for i := range 20_000 {
		at := i * 7919 % 20_000
		history = append(history, span{Trace: fmt.Sprint(i % 100), ID: fmt.Sprint("at", at), In: 1, End: time.Duration(at+1) * second})
	}
	var ids []string
	for _, c := range newWatch(t, live.Options{History: 3}, history...).first.Changes {
		ids = append(ids, c.Span.ID())
	}
	if !slices.Equal(ids, []string{"at19997", "at19998", "at19999"}) {
		t.Errorf("got %v", ids)
	}
	for limit, want := range map[int]int{0: 0, live.All: len(history)} {
		if got := len(newWatch(t, live.Options{History: limit}, history...).first.Changes); got != want {
			t.Errorf("history of %d has %d lines", limit, got)
		}
	}
}

// tangle returns runs whose calls have wrappers, rows, repeats and partial copies.
func tangle(random *rand.Rand) (spans []span) {
	for r := range 3 {
		run, trace := fmt.Sprint("run", r), fmt.Sprint("trace", r)
		spans = append(spans, span{Trace: trace, ID: "root", Run: run, Agent: "a"})
		for i := range 6 {
			id := fmt.Sprint(r, "c", i)
			call := span{
				Trace: trace, ID: id, Parent: "root", Kind: record.KindChat, Model: "m", Call: id,
				Start: time.Duration(10*i+1) * second, End: time.Duration(10*i+5) * second, In: 100 + random.Uint32N(3), Out: 7,
			}
			other := call
			other.ID = id + "x"
			switch random.IntN(6) {
			case 0:
				other.Call, call.Parent = "", other.ID
			case 1:
				other.Trace, other.Parent = "again", ""
			case 2:
				other.ID, other.Out = id, 1
			case 3:
				call.In, call.Out = 0, 0
				fallthrough
			default:
				other.Trace, other.Run, other.Parent, other.Call, other.Flags = run, run, "", "", row
			}
			spans = append(spans, call, other)
		}
	}
	random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	return spans
}

func TestTheLastLineOfEachIDAddsUpInAnyOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		spans := tangle(random)
		history := random.IntN(len(spans))
		w, lines := newWatch(t, live.Options{History: live.All}, spans[:history]...), map[[2]string]model.Totals{}
		reports := []live.Report{w.first}
		for more := range slices.Chunk(spans[history:], 1+random.IntN(4)) {
			reports = append(reports, w.add(more...))
		}
		for _, report := range reports {
			for _, c := range report.Changes {
				trace, id := c.IDs()
				if _, known := lines[[2]string{trace, id}]; known == (c.News == live.Landed) {
					t.Fatalf("seed %d: %s/%s is known: %v, with news %d", seed, trace, id, known, c.News)
				}
				var own model.Totals
				if c.News != live.Withdrawn {
					own.AddSpan(c.Span)
				}
				lines[[2]string{trace, id}] = own
			}
			var sum model.Totals
			for _, own := range lines {
				sum.Add(&own)
			}
			if want := report.Snapshot.Totals(); sum.Calls != want.Calls || sum.Tokens() != want.Tokens() || math.Abs(sum.Cost-want.Cost) > 1e-9 {
				t.Fatalf("seed %d: lines add up to %+v, the store to %+v", seed, sum, want)
			}
		}
	}
}
