package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestFindings(t *testing.T) {
	call := span{Model: "m", In: 10, Out: 5, Finish: record.FinishStop}
	ending := func(finish record.Finish) span { return span{Model: "m", In: 10, Out: 5, Finish: finish} }
	for name, c := range map[string]struct {
		spans []span
		want  string
	}{
		"healthy": {under(tool("search"), call), ""},
		"most important first": {
			under(span{Kind: record.KindChat}, span{Flags: record.Tripped}, ending(record.FinishFiltered), ending(record.FinishLength), failing(tool("a"))),
			"error:s5 truncated:s4 filtered:s3 guardrail:s2 missing_usage:s1",
		},
		"a failure that bubbles up is found at its source": {
			[]span{{ID: "r", Error: "RunError"}, {ID: "a", Parent: "r", Error: "ToolError"}, {ID: "b", Parent: "a", Error: "timeout"}},
			"error:b(fatal)",
		},
		"it may skip a span that says nothing": {
			[]span{{ID: "r", Error: "timeout"}, {ID: "a", Parent: "r"}, {ID: "b", Parent: "a", Error: "timeout"}},
			"error:b(fatal)",
		},
		"a handled failure does not explain another above it": {
			[]span{{ID: "r", Error: "MaxTurns"}, {ID: "a", Parent: "r"}, {ID: "b", Parent: "a", Error: "timeout"}},
			"error:r(fatal) error:b",
		},
		"recovered ranks last": {
			under(failing(tool("a")), tool("a"), ending(record.FinishLength), failing(tool("b"))),
			"error:s4 truncated:s3 error:s1(recovered)",
		},
		"an earlier success mends nothing": {under(tool("a"), failing(tool("a"))), "error:s2"},
		"nor does another tool":            {under(failing(tool("a")), tool("b")), "error:s1"},
		"nor does a call that ran beside it": {
			under(span{Tool: "a", Error: "x", Start: 1 * ms, End: 900 * ms}, span{Tool: "a", Start: 2 * ms, End: 50 * ms}),
			"error:s1",
		},
		"a failure inside a tool is mended with the tool": {
			under(failing(tool("a")), span{Parent: "s1", Name: "GET", Error: "503"}, tool("a")),
			"error:s2(recovered)",
		},
		"a retried model call": {under(span{Kind: record.KindChat, Model: "m", Error: "429"}, call), "error:s1(recovered)"},
		"a mended failure does not explain the root's": {
			append([]span{{ID: "r", Error: "MaxTurns"}}, under(failing(tool("a")), tool("a"))[1:]...),
			"error:r(fatal) error:s1(recovered)",
		},
		"a model that ends in error":      {under(ending(record.FinishError)), "error:s1"},
		"a running call has no usage yet": {under(span{Kind: record.KindChat, Start: ms, Flags: record.Running}), ""},
		"a cycle":                         {[]span{{ID: "a", Parent: "b"}, {ID: "b", Parent: "a"}}, "cycle:a"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, "findings", describe(analyse(t, c.spans...).Findings()), c.want) })
	}
}

func TestVerdictLeadsWithWhatTheUserSaw(t *testing.T) {
	cutOff := span{Model: "m", In: 10, Finish: record.FinishLength}
	v := analyse(t, under(failing(tool("a")), failing(tool("b")), cutOff)...).Verdict()
	expect(t, "verdict", fmt.Sprint(v.Lead.Span.ID(), " ", v.Cause.Span.ID(), v.Adjacent, v.More), "s3 s2true 1")

	v = analyse(t, under(failing(tool("a")), tool("b"), cutOff)...).Verdict()
	expect(t, "adjacent", v.Adjacent, false)

	v = analyse(t, under(cutOff, failing(tool("a")))...).Verdict()
	expect(t, "lead after a later failure", v.Lead.Span.ID(), "s2")
}

func TestSourcesFedTheLastAnswer(t *testing.T) {
	call := span{Model: "m", In: 10}
	sources := analyse(t, under(span{Name: "retrieve_docs"}, span{Name: "research_plan"}, call, tool("a"), call, tool("after"))...).Sources()
	expect(t, "answer", sources.Answer.ID(), "s5")
	expect(t, "steps", fmt.Sprint(sources.Total, " ", sources.Steps[0].ID(), " ", sources.Steps[1].ID()), "2 s1 s4")
}

func TestCostliest(t *testing.T) {
	a := analyse(t, under(span{Model: "local", In: 9000}, span{Model: "m", In: 10}, span{Model: "m", In: 5, Out: 5},
		span{Model: "unpriced", In: 90_000}, tool("a"))...)
	var order []string
	for rank := range a.CostRanks() + 1 {
		order = append(order, idOf(a.Costliest(rank)))
	}
	expect(t, "order", fmt.Sprint(order), "[s3 s2 s4 s1 ]")
}

func TestNotes(t *testing.T) {
	calls := func(agent string, out uint32, inputs ...uint32) (spans []span) {
		for _, in := range inputs {
			spans = append(spans, span{Agent: agent, Model: "m", In: in, Out: out})
		}
		return spans
	}
	for name, c := range map[string]struct {
		spans []span
		want  string
	}{
		"growth":               {calls("a", 10, 1000, 2000, 3000, 4000), "context_growth s1-s4;"},
		"growth after a reset": {calls("a", 10, 5000, 1000, 2000, 3000, 4000), "context_growth s2-s5;"},
		"slow growth":          {calls("a", 10, 1000, 1100, 1200, 1300), ""},
		"a short exchange":     {calls("a", 10, 1000, 9000), ""},
		"a heavy reader":       {append(calls("planner", 300, 500), calls("critic", 30, 3000)...), "heavy_reader s2-s2;"},
		"reads and writes":     {append(calls("planner", 30, 500), calls("writer", 300, 3000)...), ""},
	} {
		a := analyse(t, under(c.spans...)...)
		got := ""
		for _, note := range a.Notes() {
			got += fmt.Sprintf("%v %s-%s;", note.Kind, note.First.ID(), note.Last.ID())
		}
		expect(t, name, got, c.want)
		expect(t, name+": problems", a.Problems(), 0)
	}
}

func TestProblemsGoInTimeOrderAndAreCounted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		a := analyse(t, randomTrace(random, "t", 40)...)
		var forward, backward []model.Span
		for s, ok := a.NextProblem(a.Trace().Root()); ok; s, ok = a.NextProblem(s) {
			forward = append(forward, s)
		}
		for s, ok := a.Problem(a.Problems() - 1); ok; s, ok = a.PreviousProblem(s) {
			backward = append(backward, s)
		}
		slices.Reverse(backward)
		if !slices.Equal(forward, backward) || !slices.IsSortedFunc(forward, func(x, y model.Span) int { return int(x.Time() - y.Time()) }) {
			t.Fatal("problems are out of order")
		}
		for s := range a.Trace().Spans() {
			expect(t, "cut-offs within", a.Within(s, analysis.Truncated), int(s.Totals().Truncated))
			expect(t, "a finding within a failure", a.Within(s, analysis.Error) > 0, s.Totals().Errors > 0)
			expect(t, "being a problem", slices.Contains(forward, s), len(a.FindingsAt(s)) > 0)
		}
	}
}

func TestSurvey(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{Trace: "healthy", ID: "a", Model: "m", In: 9000},
		span{Trace: "cheap", ID: "a", Model: "m", In: 10, Finish: record.FinishLength},
		span{Trace: "dear", ID: "a", Model: "m", In: 500, Finish: record.FinishLength},
		span{Trace: "dear", ID: "b", Model: "m", In: 500, Finish: record.FinishLength},
		span{Trace: "failed", ID: "b", Model: "m", In: 1, Finish: record.FinishLength, Error: "y"},
		span{Trace: "failed", ID: "a", Error: "x"},
	)
	traces := snapshot.ByTime()
	o := analysis.Survey(analysis.Set{Traces: traces})
	var order []string
	for _, i := range o.Worst {
		order = append(order, traces[i].ID())
	}
	expect(t, "order", fmt.Sprint(order, o.Troubled), "[failed dear cheap healthy] 3")
	cutOffs := o.Patterns[2]
	expect(t, "cut-offs", fmt.Sprint(len(o.Patterns), cutOffs.Findings, cutOffs.Traces, cutOffs.Example.Span.Trace().ID()), "3 4 3failed")
}
