package model_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

const row = record.LedgerRow | record.Anonymous

func TestEachCallCountsOnce(t *testing.T) {
	chat, tool, agent := record.KindChat, record.KindTool, record.KindAgent
	type want struct{ calls, input, truncated int }
	for name, c := range map[string]struct {
		spans []span
		want  want
	}{
		"a wrapper repeats its children": {[]span{
			{ID: "w", Kind: chat, In: 30, Finish: record.FinishLength},
			{ID: "a", Parent: "w", In: 10}, {ID: "b", Parent: "w", In: 20, Finish: record.FinishLength},
		}, want{2, 30, 1}},
		"a call inside a tool under a call": {[]span{
			{ID: "a", Kind: chat, In: 10}, {ID: "t", Parent: "a", Kind: tool}, {ID: "b", Parent: "t", In: 20},
		}, want{2, 30, 0}},
		"an agent sums a call inside a tool": {[]span{
			{ID: "a", Kind: agent, In: 20}, {ID: "t", Parent: "a", Kind: tool}, {ID: "b", Parent: "t", In: 20},
		}, want{1, 20, 0}},
		"only the outer span has tokens": {[]span{
			{ID: "w", Kind: chat, In: 30, Finish: record.FinishStop}, {ID: "a", Parent: "w", Kind: chat, Finish: record.FinishLength},
		}, want{1, 30, 1}},
		"neither span has tokens": {[]span{{ID: "w", Kind: chat}, {ID: "a", Parent: "w", Kind: chat}}, want{1, 0, 0}},
		"two traces report one response": {[]span{
			{Trace: "x", ID: "a", In: 10, Out: 1, Call: "r1"}, {Trace: "y", ID: "b", In: 10, Out: 5, Call: "r1"},
		}, want{1, 10, 0}},
		"a stub server reuses its response id": {[]span{
			{Trace: "x", ID: "a", In: 10, Call: "r1", Start: second, End: 2 * second},
			{Trace: "y", ID: "a", In: 10, Call: "r1", Start: time.Minute, End: time.Minute + second},
			{Trace: "z", ID: "a", In: 11, Call: "r1", Start: second, End: 2 * second},
		}, want{3, 31, 0}},
		"a log echoes a span": {[]span{
			{Trace: "log", ID: "l", In: 10, Call: "r1", Flags: record.SecondReport, Finish: record.FinishLength}, {ID: "a", In: 10, Call: "r1"},
		}, want{1, 10, 1}},
		"identical rows in one file": {[]span{
			{ID: "r", In: 10, Flags: row}, {ID: "r", In: 10, Flags: row}, {ID: "r", In: 10, Flags: row},
		}, want{3, 30, 0}},
		"a copy of that file has one more": {[]span{
			{ID: "r", In: 10, Flags: row}, {ID: "r", In: 10, Flags: row},
			{ID: "r", In: 10, Flags: row, File: 1}, {ID: "r", In: 10, Flags: row, File: 1}, {ID: "r", In: 10, Flags: row, File: 1},
		}, want{3, 30, 0}},
	} {
		totals := modeltest.Snapshot(c.spans...).Totals()
		if got := (want{int(totals.Calls), int(totals.Input), int(totals.Truncated)}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestUnpricedAndLocalCallsAreKeptApart(t *testing.T) {
	totals := modeltest.Snapshot(
		span{ID: "a", Model: "unpriced", In: 5}, span{ID: "b", Model: "local", In: 5},
		span{ID: "c", Model: "unpriced", Kind: record.KindChat}, span{ID: "d", In: 1_000_000}).Totals()
	if totals.Unpriced != 1 || totals.Local != 1 || totals.Cost != 3 {
		t.Errorf("%+v", totals)
	}
}

func ledgerRow(id, run, agent string, in, out uint32, end time.Duration) span {
	return span{
		Trace: run, Run: run, ID: id, Name: id, Agent: agent, Model: "m", Kind: record.KindChat,
		In: in, Out: out, Cached: 1, Start: end - second/2, End: end, Flags: row,
	}
}

func TestLedgerAloneGroupsByRunAndAgent(t *testing.T) {
	snapshot := modeltest.Snapshot(
		ledgerRow("r1", "run-1", "planner", 10, 1, second), ledgerRow("r2", "run-1", "critic", 20, 2, 2*second),
		ledgerRow("r3", "run-1", "planner", 30, 3, 3*second))
	expectOutline(t, snapshot, "run-1\n  planner\n    r1\n    r3\n  critic\n    r2\n")
	if planner := byName(t, snapshot, "planner"); planner.Totals().Input != 40 || planner.Run() != "run-1" || snapshot.Totals().Spans != 3 {
		t.Errorf("%+v", planner.Totals())
	}
}

func TestRowsJoinTheirSpansWhicheverComesFirst(t *testing.T) {
	rows := []span{
		ledgerRow("by counts", "run-1", "planner", 10, 1, 40*second),
		ledgerRow("by order", "run-1", "critic", 20, 2, 50*second),
		ledgerRow("no match", "run-1", "judge", 30, 3, 61*second),
		ledgerRow("by time", "run-2", "planner", 40, 4, 100*second),
		ledgerRow("too late", "run-2", "planner", 50, 5, 200*second),
	}
	spans := []span{
		{Trace: "x", ID: "root", Name: "x", Run: "run-1", Start: second, End: 9 * second},
		{Trace: "x", ID: "a", Parent: "root", Name: "a", In: 10, Out: 1, Start: second, End: 2 * second},
		{Trace: "x", ID: "b", Parent: "root", Name: "b", Agent: "critic", Kind: record.KindChat, Start: 3 * second, End: 4 * second},
		{Trace: "y", ID: "root", Name: "y", Run: "run-1", Start: 60 * second, End: 62 * second},
		{Trace: "z", ID: "c", Name: "c", Model: "m", In: 40, Out: 4, Start: 99 * second, End: 101 * second},
		{Trace: "z", ID: "d", Name: "d", Model: "m", In: 50, Out: 5, Start: 102 * second, End: 103 * second},
	}
	for _, order := range [][2][]span{{rows, spans}, {spans, rows}} {
		store := modeltest.NewStore(model.Options{})
		store.Add(order[0]...)
		snapshot := store.Add(order[1]...)
		expectOutline(t, snapshot, "x\n  a\n  b\ny\n  no match\nc\nd\nrun-2\n  planner\n    too late\n")
		b := byName(t, snapshot, "b")
		if totals := snapshot.Totals(); totals.Calls != 6 || totals.Input != 200 || totals.CacheRead != 5 || !b.Inferred() || b.Model() != "m" {
			t.Errorf("%+v", totals)
		}
		if found, _ := snapshot.Locate(b.FilledBy()[0]); found.Name() != "b" {
			t.Errorf("the row leads to %s", found.Name())
		}
	}
}

func TestRowsOfAnotherRunDoNotJoin(t *testing.T) {
	totals := modeltest.Snapshot(ledgerRow("r", "run-2", "", 10, 1, 2*second),
		span{ID: "a", Run: "run-1", Model: "m", In: 10, Out: 1, Start: second, End: 2 * second}).Totals()
	if totals.Calls != 2 {
		t.Errorf("%+v", totals)
	}
}

func TestLongRunJoinsEveryRow(t *testing.T) {
	const calls = 2000
	spans := []span{{ID: "root", Run: "run"}}
	for i := range calls {
		end, agent := time.Duration(i+1)*second, fmt.Sprint("agent", i%3)
		spans = append(spans, ledgerRow(fmt.Sprint("r", i), "run", agent, 10, 1, end),
			span{ID: fmt.Sprint("s", i), Parent: "root", Kind: record.KindChat, Agent: agent, Start: end - second, End: end})
	}
	if totals := modeltest.Snapshot(spans...).Totals(); totals.Calls != calls || totals.Input != 10*calls {
		t.Errorf("%+v", totals)
	}
}
