package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

func compare(before, after []span) *analysis.Diff {
	return analysis.Compare(
		analysis.SideOf(query.All(modeltest.Snapshot(before...))), analysis.SideOf(query.All(modeltest.Snapshot(after...))))
}

func paths(steps []*analysis.Step) string {
	var all []string
	for _, step := range steps {
		all = append(all, strings.Join(step.Path(), "/"))
	}
	return strings.Join(all, ", ")
}

func TestAModelIsNotPartOfAStepsName(t *testing.T) {
	for _, c := range []struct{ name, model, want string }{
		{"", "gpt-4o", "chat"},
		{"chat gpt-4o", "gpt-4o", "chat"},
		{"chat gpt-4o", "gpt-4o-2024-08-06", "chat"},
		{"chat openai/gpt-4o", "gpt-4o", "chat"},
		{"chat deepseek-chat", "deepseek-chat", "chat"},
		{"chat model-a", "", "chat"},
		{"gpt-4o", "gpt-4o", "chat"},
		{"llm:gpt-4o", "openai/gpt-4o", "llm"},
		{"Completion with 'gpt-4o'", "gpt-4o", "Completion with"},
		{"summarise", "m", "summarise"},
		{"chat planner", "gpt-4o", "chat planner"},
	} {
		spans := []span{{ID: "a", Name: c.name, Model: c.model, In: 1}}
		expect(t, fmt.Sprintf("%q on %q", c.name, c.model), paths(compare(spans, spans).Steps), c.want)
	}
}

func TestCauses(t *testing.T) {
	call := span{Model: "m", In: 1000, Out: 100}
	for want, after := range map[string][]span{
		"":                            {call},
		"calls +0.0045":               {call, call},
		"input +0.003":                {{Model: "m", In: 2000, Out: 100}},
		"output -0.00075":             {{Model: "m", In: 1000, Out: 50}},
		"model -0.0045":               {{Model: "local", In: 1000, Out: 100}},
		"model +0":                    {{Model: "n", In: 1000, Out: 100}},
		"price +0.0055":               {{Model: "m", In: 1000, Out: 100, Cost: 0.01}},
		"input +0.003 output -0.0015": {{Model: "m", In: 2000}},
		"input +500 model +0":         {{Model: "unpriced", In: 1500, Out: 100}},
	} {
		var got []string
		for _, cause := range compare(under(call), under(after...)).Steps[1].Causes() {
			got = append(got, fmt.Sprintf("%v %+g", cause.Driver, math.Round(cause.Change*1e9)/1e9))
		}
		expect(t, "causes", strings.Join(got, " "), want)
	}
}

func TestARiseIsNotHiddenByAFall(t *testing.T) {
	small, large := span{Model: "m", In: 100}, span{Model: "m", In: 900}
	d := compare(under(small, large), under(large, small))
	rose, fell := d.Movers()
	expect(t, "the total change", d.Whole.CostChange(), 0)
	expect(t, "movers", paths(rose)+" | "+paths(fell), "root/chat #1 | root/chat #2")
	expect(t, "the rise", rose[0].TokenChange(), 800)
	expect(t, "the step having changed", d.Steps[1].Changed(), true)
}

func TestAgentsWithNoSpansStayApart(t *testing.T) {
	spans := under(span{Agent: "planner", Model: "m", In: 1}, span{Agent: "critic", Model: "m", In: 1})
	expect(t, "steps", paths(compare(spans, spans).Steps), "root, root/chat (planner), root/chat (critic)")
}

func TestAddedAndGone(t *testing.T) {
	added, gone := compare(under(span{Name: "cache"}), under(span{Name: "review"}, span{Parent: "s1", Model: "m", In: 5})).AddedAndGone()
	expect(t, "added and gone", paths(added)+" | "+paths(gone), "root/review | root/cache")
}

func TestChangesAreAveragesPerTrace(t *testing.T) {
	call := func(trace string, in uint32) span { return span{Trace: trace, ID: "a", Model: "m", In: in} }
	d := compare([]span{call("1", 100), call("2", 300)}, []span{call("3", 500)})
	expect(t, "sums", fmt.Sprint(d.Whole.Before.Totals.Input, d.Whole.Before.Totals.Traces), "400 2")
	expect(t, "the change", d.Steps[0].TokenChange(), 300)
}

func TestSplit(t *testing.T) {
	snapshot := modeltest.Snapshot(
		span{Trace: "1", ID: "r", Name: "old"}, span{Trace: "1", ID: "a", Parent: "r", Model: "m", In: 1},
		span{Trace: "2", ID: "r", Name: "new"}, span{Trace: "2", ID: "a", Parent: "r", Model: "m", In: 10},
		span{Trace: "3", ID: "a", Name: "old", In: 100}, span{Trace: "3", ID: "b", Name: "new", In: 1000},
	)
	where := func(text string) *query.Selection {
		filter, err := query.ParseFilter(text, time.Now())
		if err != nil {
			t.Fatal(err)
		}
		selection, err := query.All(snapshot).Where(t.Context(), filter, nil)
		if err != nil {
			t.Fatal(err)
		}
		return selection
	}
	whole := analysis.Compare(analysis.Split(query.All(snapshot), where("name:old"), where("name:new"))).Whole
	expect(t, "inputs", fmt.Sprint(whole.Before.Totals.Input, whole.After.Totals.Input), "101 1010")
	whole = analysis.Compare(analysis.Split(where("model:m"), where("name:old"), where("name:new"))).Whole
	expect(t, "inputs within a selection", fmt.Sprint(whole.Before.Totals.Input, whole.After.Totals.Input), "1 10")
}

func randomTraces(random *rand.Rand, traces, size int) (spans []span) {
	for i := range traces {
		spans = append(spans, randomTrace(random, fmt.Sprint("t", i), size)...)
	}
	return spans
}

func TestThePartsOfAChangeAddUp(t *testing.T) {
	near := func(what string, got, want float64) {
		t.Helper()
		if math.Abs(got-want) > 1e-9 {
			t.Fatalf("%s add up to %v, want %v", what, got, want)
		}
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 50 {
		d := compare(randomTraces(random, 1+random.IntN(4), 20), randomTraces(random, 1+random.IntN(4), 20))
		var steps float64
		for _, step := range d.Steps {
			var causes, positions float64
			for _, cause := range step.Causes() {
				causes += cause.Change
			}
			near("causes", causes, step.Change())
			for _, part := range step.Positions {
				positions += part.CostChange()
			}
			if step.Positions != nil {
				near("positions", positions, step.CostChange())
			}
			steps += step.CostChange()
		}
		near("steps", steps, d.Whole.CostChange())

		notable, omitted := d.Notable(5)
		rose, fell := d.Movers()
		if len(notable) < 5 || notable[0].Depth != 0 || omitted == 0 || len(rose)+len(fell) == 0 {
			t.Fatalf("kept %s and left out %d", paths(notable), omitted)
		}
	}
}

func TestLatePositionsShareTheLast(t *testing.T) {
	spans := make([]span, analysis.MaxPositions+5)
	for i := range spans {
		spans[i] = span{Kind: record.KindChat, In: 1}
	}
	positions := compare(under(spans[0]), under(spans...)).Steps[1].Positions
	last := positions[len(positions)-1]
	expect(t, "the last position", fmt.Sprint(last.Label(), " ", last.After.Runs, last.Added()), "chat #100+ 6 true")
}
