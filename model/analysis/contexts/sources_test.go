package contexts_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

var (
	system   = says("system", words("rule", 2000))
	question = says("user", words("why", 100))
)

// said is a call with messages, which says nothing of a cache.
func said(in uint32, reply message, prompt ...message) call {
	return call{in: in, out: 10, cached: unknownCount, prompt: prompt, reply: list(reply)}
}

func TestSizesComeFromTheCounts(t *testing.T) {
	outlines{
		"a result is the rise less the output": {
			newScript().request().counts(2000, 50).tool("a").counts(7050, 20).tool("b").counts(7170, 5),
			"a 5000×2, opening 2000×3, b 100×1",
		},
		"a new turn adds the user's message": {
			newScript().turn().counts(2000, 50).turn().counts(2350, 5),
			"opening 2000×2, user 300×1",
		},
		"a rise that nothing explains is other": {
			newScript().request().counts(2000, 50).counts(2350, 5),
			"opening 2000×2, other 300×1",
		},
		"a rise too small for the reply is other": {
			newScript().request().counts(2000, 500).tool("a").counts(2300, 5),
			"opening 2000×2, other 300×1",
		},
		"with no output recorded, a result is an estimate": {
			newScript().request().counts(2000, 0).tool("a").counts(2300, 0),
			"opening 2000×2, a ~300×1",
		},
		"text shares the first call, and counts give the rest": {
			newScript().request().call(said(2100, asks("a"), system, question)).
				call(said(2610, says("assistant", "done"), system, question, asks("a"), gives("a", 90))),
			"system ~2000×2, a 500×1, user ~100×2",
		},
		"a first call far larger than its text has an opening": {
			newScript().request().call(said(9100, asks("a"), question)),
			"opening ~9000×1, user ~100×1",
		},
		"a provider that keeps the history is sent only what is new": {
			newScript().request().call(said(2100, asks("a"), system, question)).tool("a").
				call(said(2610, asks("b"), gives("a", 500))).tool("b").call(said(2920, says("assistant", "done"), gives("b", 300))),
			"system ~2000×3, a 500×2, user ~100×3, b 300×1",
		},
		"a prompt that omits the results gives way to the spans": {
			newScript().request().call(said(2100, asks("a"), system, question)).tool("a").call(said(2610, says("assistant", "done"), system, question)),
			"system ~2000×2, a 500×1, user ~100×2",
		},
	}.check(t)
}

func TestParallelToolCalls(t *testing.T) {
	outlines{
		"share the rise by the lengths of their results": {
			newScript().request().counts(1000, 50).tool("a", "1", words("a", 300)).tool("b", "2", words("b", 100)).counts(9050, 5),
			"a ~6000×1, opening 1000×2, b ~2000×1",
		},
		"or by those in the next prompt": {
			newScript().request().call(said(2100, asks("a", "b"), system, question)).
				call(said(2910, says("assistant", "done"), system, question, asks("a", "b"), gives("a", 300), gives("b", 100))),
			"system ~2000×2, a ~600×1, user ~100×2, b ~200×1",
		},
		"share it evenly if they are of one tool": {
			newScript().request().counts(1000, 50).tool("a").tool("a").counts(1650, 5),
			"opening 1000×2, a ~300×1, a ~300×1",
		},
		"are other if nothing tells them apart": {
			newScript().request().counts(1000, 50).tool("a").tool("b").counts(1650, 5),
			"opening 1000×2, parallel_results 600×1",
		},
	}.check(t)
}

func TestSubAgents(t *testing.T) {
	below := newScript().turn().counts(5000, 50)
	below.inside(modeltest.Span{Kind: record.KindTool, Tool: "Task"}, func() {
		below.counts(6000, 10).tool("grep").counts(9010, 10)
	}).counts(5450, 5)

	beside := newScript().turn().counts(5000, 50).tool("Task")
	for i := range uint32(5) {
		beside.call(call{agent: "helper", in: 6000 + 100*i, out: 100, cached: unknownCount})
	}
	beside.counts(5450, 5)

	outlines{
		"have a context of their own, and add only their answer": {below, "opening 5000×2, Task 400×1\nopening 6000×2, grep 3000×1"},
		"also where telemetry lists their calls in the turn":     {beside, "opening 5000×2, Task 400×1\nopening 6000×5"},
		"named agents that take turns keep their histories": {
			newScript().request().call(call{agent: "a", in: 100, out: 10}).call(call{agent: "b", in: 500, out: 10}).
				call(call{agent: "a", in: 150, out: 10}).call(call{agent: "b", in: 600, out: 10}),
			"opening 100×2, other 40×1\nopening 500×2, other 90×1",
		},
	}.check(t)
}

func TestForks(t *testing.T) {
	history := list(system, question, asks("a"), gives("a", 3000))
	branches := newScript().request().call(said(2100, asks("a"), system, question)).tool("a").
		call(said(5110, says("assistant", "fine"), history...))
	for _, next := range []string{"left", "right"} {
		branches.call(said(5220, says("assistant", next), append(history[:4:4], says("assistant", "fine"), says("user", words(next, 100)))...))
	}
	bill := branches.bill(t)
	for _, addition := range bill.Additions() {
		if addition.Tokens < 2900 || addition.Tokens > 3100 {
			t.Errorf("a result of 3000 tokens that two branches hold added %d", addition.Tokens)
		}
	}
	if len(bill.Additions()) != 1 {
		t.Errorf("the additions are %v", bill.Additions())
	}

	outlines{
		"a forked session opens with its history, and that is no loss": {
			newScript().turn().call(call{in: 9000, out: 10}).begin(record.KindTurn, "fork").call(call{in: 9100, out: 10}),
			"opening 9000×1\nopening 9100×1",
		},
		"calls that run at once are not one history": {
			newScript().request().call(call{in: 2000, out: 10}).tool("a").call(call{in: 3010, out: 10, cached: 2000}).
				call(call{in: 4000, out: 10, cached: 2000, startsWithTheLastCall: true}),
			"opening 2000×2, a 1000×1\nopening 4000×1",
		},
		"a rewind keeps what the cache still has": {
			newScript().turn().call(call{in: 2000, out: 10}).tool("a").call(call{in: 3010, out: 10, cached: 2000}).tool("b").
				call(call{in: 9020, out: 10, cached: 3010}).turn().call(call{in: 3050, out: 10, cached: 3010}),
			"opening 2000×4, b 6000×1, a 1000×3, remainder 40×1, compaction at 4",
		},
	}.check(t)
}

func TestTrimmedHistories(t *testing.T) {
	grown := func() *script {
		return newScript().turn().counts(2000, 10).tool("a").counts(5010, 10).tool("b").counts(9020, 10).tool("c").counts(13030, 10)
	}
	window := newScript().request().call(said(2100, asks("a"), system, question)).
		call(said(5110, asks("b"), system, question, asks("a"), gives("a", 3000))).
		call(said(9120, asks("c"), system, question, asks("a"), gives("a", 3000), asks("b"), gives("b", 4000)))
	last := said(10120, says("assistant", "done"), system, question, asks("b"), gives("b", 4000), asks("c"), gives("c", 4000))
	last.cached = 2048
	window.call(last)

	outlines{
		"prompts show what left, even when the input rises": {
			window, "system ~2000×4, b 4000×2, a 3000×2, c 4000×1, user ~100×4, trim at 4, lost 4062 at 4: prefix_changed assistant",
		},
		"without them the oldest is taken to have left": {
			grown().tool("d").counts(10230, 10), "b 4000×3, opening 2000×5, a ~3000×3, c 4000×2, d ~200×1, trim at 5",
		},
		"a compaction leaves a summary": {
			grown().compaction().counts(2500, 10), "opening 2000×5, a 3000×3, b 4000×2, c 4000×1, summary ~500×1, compaction at 5",
		},
		"a deep fall that is not logged leaves other": {
			grown().tool("d").counts(2500, 10), "opening 2000×5, a 3000×3, b 4000×2, c 4000×1, remainder 500×1, compaction at 5",
		},
		"a slight fall takes nothing out": {
			grown().tool("d").counts(13020, 10), "a 3000×4, b 4000×3, opening 2000×5, c 4000×2",
		},
	}.check(t)
}

func TestChangeOfModel(t *testing.T) {
	first := func() *script { return newScript().turn().call(call{in: 8000, out: 10}).tool("a") }
	outlines{
		"keeps the context, and loses the cache": {
			first().call(call{model: sonnet, in: 9010, out: 10, written: 9010}),
			"opening 8000×2, a ~1000×1, lost 8000 at 2: model_changed",
		},
		"a model that counts fewer tokens has dropped nothing": {
			first().call(call{in: 9010, out: 10, cached: 8000}).tool("b").call(call{model: sonnet, in: 8700, out: 10, cached: unknownCount}),
			"opening 8000×3, a 1000×2",
		},
		"a side call to a small model is apart": {
			first().call(call{model: sonnet, in: 500, out: 10}).call(call{in: 9010, out: 10, cached: 8000}),
			"opening 8000×2, a 1000×1\nopening 500×1",
		},
		"and so is a large one, if the history goes on without it": {
			first().call(call{model: sonnet, in: 20000, out: 10}).call(call{in: 9010, out: 10, cached: 8000}),
			"opening 8000×2, a 1000×1\nopening 20000×1",
		},
	}.check(t)
}

func TestReasoning(t *testing.T) {
	thinks := func(in uint32) call { return call{in: in, out: 1050, reasoning: 1000, cached: unknownCount} }
	outlines{
		"that one rise has no room for is never sent back": {
			newScript().turn().call(thinks(2000)).tool("a").call(thinks(7050)).tool("b").counts(7400, 5),
			"a 5000×2, opening 2000×3, b 300×1",
		},
		"is taken to be sent back by a coding agent": {
			newScript().turn().call(thinks(2000)).tool("a").counts(7050, 5),
			"opening 2000×2, a ~4000×1, reasoning 1000×1",
		},
		"and not by another program": {
			newScript().request().call(thinks(2000)).tool("a").counts(7050, 5),
			"a ~5000×1, opening 2000×2",
		},
		"leaves when a new turn has no room for it": {
			newScript().turn().call(thinks(2000)).tool("a").counts(7050, 5).turn().counts(6085, 5),
			"a ~4000×2, opening 2000×3, reasoning 1000×1, user 30×1",
		},
		"that is not counted apart leaves the replies": {
			newScript().turn().counts(2000, 1050).tool("a").counts(7050, 5).turn().counts(6085, 5),
			"a 4000×2, opening 2000×3",
		},
	}.check(t)
}

func TestCallsThatOnlyFollowOneAnother(t *testing.T) {
	batch := newScript().request()
	for _, in := range []uint32{2000, 2600, 2100, 2500, 2050} {
		batch.call(call{in: in, out: 10})
	}
	outlines{
		"in a batch share no history": {batch, "opening 2000×1\nopening 2600×1\nopening 2100×1\nopening 2500×1\nopening 2050×1"},
		"nor do the steps of a pipeline": {
			newScript().request().call(call{name: "classify", in: 2000, out: 10}).call(call{name: "answer", in: 3000, out: 10}),
			"opening 2000×1\nopening 3000×1",
		},
		"nor calls whose prompts differ": {
			newScript().request().call(said(100, says("assistant", "a"), question)).call(said(300, says("assistant", "b"), says("user", words("how", 300)))),
			"user 100×1\nuser 300×1",
		},
	}.check(t)
}

func TestASourcePaysForItsPlaceInThePrompt(t *testing.T) {
	c := newScript().turn().call(call{model: sonnet, in: 2000, written: 2000}).tool("a").
		call(call{model: sonnet, in: 12000, cached: 2000, written: 10000}).tool("b").
		call(call{model: sonnet, in: 12500, cached: 12000}).bill(t).Contexts[0]
	want := map[string]float64{"opening": 2000 * (3.75 + 0.3 + 0.3), "a": 10000 * (3.75 + 0.3), "b": 500 * 3}
	for _, s := range c.Sources {
		if !isClose(s.Cost, want[s.Name]/1e6) {
			t.Errorf("%s cost $%v, not $%v", s.Name, s.Cost, want[s.Name]/1e6)
		}
	}
}

func TestARecordedCostIsDividedByTheRates(t *testing.T) {
	// At $2.50 in and $10 out, the two sides cost the same.
	bill := newScript().request().call(call{in: 4000, out: 1000, cost: 1}).bill(t)
	if !isClose(bill.Cost, 0.5) {
		t.Errorf("the input cost $%v", bill.Cost)
	}
	if bill := newScript().request().call(call{model: "unheard-of", in: 4000, out: 1000, cost: 1}).bill(t); bill.Unpriced != 1 {
		t.Errorf("with no rates, the input cost $%v", bill.Cost)
	}
}

func TestOneTurnPaysForWhatEarlierTurnsLeft(t *testing.T) {
	turns := newScript().turn().counts(2000, 10).tool("a").counts(7010, 10).turn().counts(7050, 10).traces()
	bill := read(t, turns[1:])
	if got, want := outline(bill), "a 5000×1, opening 2000×1, user 30×1"; got != want || bill.Contexts[0].Series[0].Number != 3 {
		t.Errorf("got %s, want %s at call 3", got, want)
	}
}

func TestASourceLeadsToItsMessage(t *testing.T) {
	traces := newScript().request().counts(2000, 10).tool("a", "1", "first").counts(2500, 10).tool("a", "2", "second").counts(2900, 10).traces()
	said, err := conversation.Read(t.Context(), traces)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range read(t, traces).Contexts[0].Sources {
		if s.Kind == contexts.ToolResult && said.Entries[s.EntryIn(said)].Text != []string{"first", "second"}[s.Call-1] {
			t.Errorf("the result of call %d leads to %q", s.Call, said.Entries[s.EntryIn(said)].Text)
		}
	}
}

func TestResultsAreMeasuredWhereNoInputIsRecorded(t *testing.T) {
	const lines = `{"trace_id":"t","span_id":"1","start":1790000001,"model":"gpt-4o","input_tokens":1000,"output_tokens":10}
{"trace_id":"t","span_id":"2","start":1790000002,"gen_ai.tool.name":"a","gen_ai.tool.call.result":"one two three"}
{"trace_id":"t","span_id":"3","start":1790000003,"gen_ai.tool.name":"b","gen_ai.tool.call.result":"one two"}
{"trace_id":"t","span_id":"4","start":1790000004,"model":"gpt-4o","input_tokens":1210,"output_tokens":10}
`
	if got, want := outline(read(t, ingesttest.Text(t, lines).Snapshot.ByTime())), "opening 1000×2, a ~130×1, b ~70×1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestATokenCSVHasAContextForEachAgent(t *testing.T) {
	const rows = `run_id,agent,model,input_tokens,output_tokens,cached_input_tokens
r,coder,gpt-4o,2000,100,0
r,critic,gpt-4o,900,10,0
r,coder,gpt-4o,2500,100,1920
r,coder,gpt-4o,2600,100,0
`
	want := "opening 2000×3, other 400×2, lost 2500 at 3: unknown\nopening 900×1"
	if got := outline(read(t, ingesttest.Text(t, rows).Snapshot.ByTime())); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
