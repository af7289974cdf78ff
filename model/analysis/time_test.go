package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestStepBeforeWithNoTimes(t *testing.T) {
	a := analyse(t, under(span{}, span{}, span{Parent: "s2"}, span{Parent: "s2"})...)
	for id, want := range map[string]string{"r": "", "s1": "", "s2": "s1", "s3": "s1", "s4": "s3"} {
		expect(t, "the step before "+id, idOf(a.StepBefore(find(t, a, id))), want)
	}
}

func TestParallelChildren(t *testing.T) {
	a := analyse(t,
		span{ID: "r", Name: "root", Start: 100 * ms, End: 1100 * ms},
		span{ID: "plan", Name: "plan", Parent: "r", Start: 100 * ms, End: 200*ms + 400*time.Microsecond},
		span{ID: "quick", Name: "quick", Parent: "r", Start: 200 * ms, End: 300 * ms},
		span{ID: "inner", Name: "inner", Parent: "quick", Start: 210 * ms, End: 290 * ms},
		span{ID: "slow", Name: "slow", Parent: "r", Start: 210 * ms, End: 800 * ms},
		span{ID: "answer", Name: "answer", Parent: "r", Start: 850 * ms, End: 1050 * ms},
	)
	var critical []string
	for s := range a.Trace().Spans() {
		if a.OnCriticalPath(s) {
			critical = append(critical, s.ID())
		}
	}
	expect(t, "the critical path", fmt.Sprint(critical), "[r plan slow answer]")
	expect(t, "the step before a rounded start", idOf(a.StepBefore(find(t, a, "quick"))), "plan")
	expect(t, "the step before a parallel step", idOf(a.StepBefore(find(t, a, "slow"))), "plan")
	expect(t, "the step before the join", idOf(a.StepBefore(find(t, a, "answer"))), "slow")
	expect(t, "the root's self time", a.SelfTime(a.Trace().Root()), 100*ms)
	expect(t, "the slow step's share", a.TimeShare(find(t, a, "slow")), 0.59)
	expect(t, "the largest sink", a.TimeSinks()[0].Longest.ID(), "slow")
}

func TestARunningStepIsNeverBeforeAnother(t *testing.T) {
	a := analyse(t, under(span{Start: ms, End: 2 * ms}, span{Start: 3 * ms, Flags: record.Running}, span{Start: 5 * ms, End: 6 * ms})...)
	expect(t, "the step before", idOf(a.StepBefore(find(t, a, "s3"))), "s1")
	expect(t, "waiting for it", a.OnCriticalPath(find(t, a, "s2")), true)
}

func TestALedgersAgentsTakeTurns(t *testing.T) {
	var rows []span
	for i, agent := range []string{"planner", "critic", "planner", "critic"} {
		start := time.Duration(1+10*i) * time.Second
		// A row's end is cut to the second, so it may seem to overlap the next.
		rows = append(rows, span{
			ID: fmt.Sprint(i), Agent: agent, Model: agent, In: 10, Flags: record.LedgerRow | record.Anonymous,
			Start: start - 400*ms, End: start + 10*time.Second,
		})
	}
	a := analyse(t, rows...)
	for s := range a.Trace().Spans() {
		expect(t, s.Name()+" being critical", a.OnCriticalPath(s), true)
	}
	sinks := a.TimeSinks()
	expect(t, "the sinks", fmt.Sprint(len(sinks), sinks[0].Share, sinks[1].Share), "2 0.5 0.5")
	expect(t, "the step before", idOf(a.StepBefore(find(t, a, "3"))), "1")
}

// lastToFinishBefore is the definition of the step before, read literally.
func lastToFinishBefore(s model.Span) (end int64) {
	for step := range analysis.PathToRoot(s) {
		parent, ok := step.Parent()
		if !ok {
			break
		}
		for sibling := range parent.Children() {
			if sibling.End() <= step.Start() {
				end = max(end, sibling.End())
			}
		}
		if end != 0 {
			break
		}
	}
	return end
}

func idleSeconds(s model.Span) (idle time.Duration) {
	children := slices.Collect(s.Children())
	for at := s.Start(); at < s.End(); at += int64(time.Second) {
		if !slices.ContainsFunc(children, func(child model.Span) bool { return child.Start() <= at && at < child.End() }) {
			idle += time.Second
		}
	}
	return idle
}

func TestTimesAgreeWithTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		spans := randomTrace(random, "t", 30)
		random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
		a := analyse(t, spans...)
		for s := range a.Trace().Spans() {
			var end int64
			if before, ok := a.StepBefore(s); ok {
				end = before.End()
			}
			expect(t, "the end of the step before", end, lastToFinishBefore(s))
			expect(t, "self time", a.SelfTime(s), idleSeconds(s))
		}
		var sum time.Duration
		for _, sink := range a.TimeSinks() {
			sum += sink.Time
		}
		expect(t, "the time along the critical path", sum, a.Trace().Duration())
	}
}

func chain(length int) []span {
	spans := make([]span, length)
	for i := range spans {
		spans[i] = span{ID: fmt.Sprint("s", i), Name: "step", Error: "x", Start: time.Duration(i + 1), End: time.Duration(2*length - i)}
		if i > 0 {
			spans[i].Parent = spans[i-1].ID
		}
	}
	return spans
}

func TestADeepChain(t *testing.T) {
	a := analyse(t, chain(50_000)...)
	expect(t, "findings", describe(a.Findings()), "error:s49999(fatal)")
	d := analysis.CompareTraces(a.Trace(), a.Trace())
	expect(t, "steps, with the deep ones folded", len(d.Steps), 34)
	expect(t, "spans compared", d.Whole.After.Totals.Spans, 50_000)
}

func TestACallWhoseToolsBeginWhileItStreamsIsCritical(t *testing.T) {
	for finish, want := range map[record.Finish]bool{record.FinishToolCall: true, record.FinishStop: false} {
		a := analyse(t,
			span{ID: "r", Name: "turn", Start: 100 * ms, End: 1100 * ms},
			span{ID: "ask", Name: "chat", Parent: "r", In: 1, Finish: finish, Start: 100 * ms, End: 500 * ms},
			span{ID: "quick", Name: "read", Parent: "r", Kind: record.KindTool, Start: 200 * ms, End: 250 * ms},
			span{ID: "slow", Name: "test", Parent: "r", Kind: record.KindTool, Start: 400 * ms, End: 1100 * ms},
		)
		expect(t, "the call on the path", a.OnCriticalPath(find(t, a, "ask")), want)
		expect(t, "the quick tool on the path", a.OnCriticalPath(find(t, a, "quick")), !want)
		expect(t, "the step before", idOf(a.StepBefore(find(t, a, "slow"))), "quick")
		if want {
			expect(t, "the time waited for the call", a.TimeSinks()[1].Time, 300*ms)
		}
	}
}
