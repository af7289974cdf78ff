package model_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

type span = modeltest.Span

const second = time.Second

func expectOutline(t *testing.T, snapshot *model.Snapshot, want string) {
	t.Helper()
	if got := modeltest.Outline(snapshot); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("got:\n%swant:%s", got, want)
	}
}

func byName(t *testing.T, snapshot *model.Snapshot, name string) model.Span {
	t.Helper()
	for trace := range snapshot.Traces() {
		for s := range trace.Spans() {
			if s.Name() == name {
				return s
			}
		}
	}
	t.Fatalf("no span is named %q in:\n%s", name, modeltest.Outline(snapshot))
	return model.Span{}
}

func TestSiblingsGoByTimeElseByArrival(t *testing.T) {
	expectOutline(t, modeltest.Snapshot(
		span{ID: "late", Parent: "timed", Name: "late", Start: 5 * second, End: 6 * second},
		span{ID: "early", Parent: "timed", Name: "early", Start: 2 * second, End: 9 * second},
		span{ID: "z", Parent: "untimed", Name: "z", Start: 5 * second, End: 6 * second},
		span{ID: "a", Parent: "untimed", Name: "a"},
		span{ID: "timed", Parent: "root", Name: "timed"},
		span{ID: "untimed", Parent: "root", Name: "untimed"},
		span{ID: "root", Name: "root"},
	), `
root
  timed
    early
    late
  untimed
    z
    a
`)
}

func TestPlaceholderGivesWayToTheParent(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	before := store.Add(
		span{ID: "a", Parent: "root", Name: "a", Start: second, End: 2 * second, In: 5},
		span{ID: "b", Parent: "root", Name: "b", Start: 2 * second, End: 4 * second})
	placeholder := before.Trace(0).Root()
	if !placeholder.IsPlaceholder() || placeholder.ID() != "root" || placeholder.Duration() != 3*second ||
		placeholder.Totals().Input != 5 || before.Totals().Spans != 2 {
		t.Errorf("placeholder %q lasts %v with %+v", placeholder.ID(), placeholder.Duration(), placeholder.Totals())
	}
	after := store.Add(span{ID: "root", Name: "root"})
	if found, ok := after.Locate(placeholder.Handle()); !ok || found.Name() != "root" {
		t.Error("the placeholder's handle does not lead to the parent")
	}
	expectOutline(t, before, "(missing parent)\n  a\n  b\n")
}

func TestCyclesAreCutAtTheirEarliestSpan(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{ID: "leaf", Parent: "review", Name: "leaf", Start: 3 * second},
		span{ID: "review", Parent: "plan", Name: "review", Start: 2 * second},
		span{ID: "plan", Parent: "review", Name: "plan", Start: second},
		span{ID: "self", Parent: "self", Name: "self", Start: 9 * second})
	expectOutline(t, snapshot, "plan\n  review\n    leaf\nself\n")
	if !byName(t, snapshot, "plan").CycleCut() || byName(t, snapshot, "review").CycleCut() {
		t.Error("the wrong span is flagged")
	}
}

func TestFinishedCopyWinsInEitherOrder(t *testing.T) {
	running := span{ID: "a", Name: "started", Start: second, Flags: record.Running, In: 900}
	finished := span{ID: "a", Name: "ended", Start: second, End: 3 * second, In: 10, Out: 2}
	for _, snapshot := range []*model.Snapshot{modeltest.Snapshot(running, finished), modeltest.Snapshot(finished, running)} {
		s := snapshot.Trace(0).Root()
		if s.Running() || s.Name() != "ended" || s.Duration() != 2*second || snapshot.Totals().Input != 10 {
			t.Errorf("%s: running %v for %v, %+v", s.Name(), s.Running(), s.Duration(), snapshot.Totals())
		}
	}
}

func TestScopeComesFromTheNearestAncestor(t *testing.T) {
	call := byName(t, modeltest.Snapshot(
		span{ID: "root", Agent: "outer", Run: "run-1", User: "u"},
		span{ID: "inner", Parent: "root", Agent: "inner"},
		span{ID: "call", Parent: "inner", Name: "call", Session: "s"}), "call")
	if got := call.Agent() + " " + call.Run() + " " + call.User() + " " + call.Session(); got != "inner run-1 u s" {
		t.Error(got)
	}
}

func TestSubAgentHangsUnderTheToolThatStartedIt(t *testing.T) {
	child := []span{
		{Trace: "child", ID: "agent", Name: "explorer", SpawnedBy: "prompt", Start: 6 * second},
		{Trace: "child", ID: "call", Parent: "agent", Name: "call", In: 7},
	}
	parent := []span{
		{ID: "turn", Name: "turn", Session: "s"},
		{ID: "first", Parent: "turn", Name: "first", Spawns: "prompt", Start: second, End: 2 * second},
		{ID: "again", Parent: "turn", Name: "again", Spawns: "prompt", Start: 5 * second, End: 9 * second},
	}
	for _, order := range [][2][]span{{child, parent}, {parent, child}} {
		store := modeltest.NewStore(model.Options{})
		store.Add(order[0]...)
		snapshot := store.Add(order[1]...)
		expectOutline(t, snapshot, "turn\n  first\n  again\n    explorer\n      call\n")
		call := byName(t, snapshot, "call")
		if found, ok := snapshot.Locate(call.Handle()); !ok || found.Session() != "s" || snapshot.Totals().Traces != 1 {
			t.Errorf("found %v in %+v", ok, snapshot.Totals())
		}
	}
}

func TestTracesThatStartEachOtherStayVisible(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{Trace: "a", ID: "a", Spawns: "b", SpawnedBy: "a"},
		span{Trace: "b", ID: "b", Spawns: "a", SpawnedBy: "b"})
	if totals := snapshot.Totals(); totals.Spans != 2 || totals.Traces != 1 {
		t.Errorf("%+v", totals)
	}
}

func TestDeepChain(t *testing.T) {
	const depth = 50_000
	spans := make([]span, depth)
	for i := range spans {
		spans[i] = span{ID: fmt.Sprint(i + 1), Parent: fmt.Sprint(i + 2)}
	}
	spans[0].In, spans[depth-1].Parent = 3, ""
	trace := modeltest.Snapshot(spans...).Trace(0)
	if middle := trace.Span(depth / 2).Totals(); trace.Span(depth-1).Depth() != depth-1 || middle.Input != 3 || middle.Spans != depth/2 {
		t.Errorf("%+v", middle)
	}
}

func TestFind(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{Trace: "abc1", ID: "00000000000000fe", Run: "run-1"},
		span{Trace: "abc2", ID: "sp2", Run: "run-1"},
		span{Trace: "abc", ID: "sp3"})
	for id, want := range map[string][2]int{
		"abc": {1, 1}, "ABC2": {1, 1}, "ab": {3, 3}, "run-1": {2, 1}, "sp2": {1, 1}, "0x00000000000000fe": {1, 1}, "x": {0, 0},
	} {
		if traces, matches := snapshot.Find(id); len(traces) != want[0] || len(matches) != want[1] {
			t.Errorf("%s names %d traces by %q", id, len(traces), matches)
		}
	}
}

func TestLogsAttachToTheirSpanOrTrace(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{ID: "a", Flags: record.Attachment, Finish: record.FinishLength, Error: "ignored", Attributes: []string{"about", "a"}},
		span{Flags: record.Attachment, Attributes: []string{"about_trace", "t"}},
		span{Trace: "only logs", Flags: record.Attachment},
		span{ID: "root", Name: "root"},
		span{ID: "a", Parent: "root", Name: "a", In: 1})
	if totals := snapshot.Totals(); totals.Traces != 1 || totals.Spans != 2 || totals.Truncated != 1 || totals.Errors != 0 {
		t.Errorf("%+v", totals)
	}
	for name, key := range map[string]string{"a": "about", "root": "about_trace"} {
		detail, err := byName(t, snapshot, name).Detail()
		if _, ok := modeltest.Attribute(detail, key); !ok || err != nil {
			t.Errorf("%s has %+v, %v", name, detail, err)
		}
	}
}
