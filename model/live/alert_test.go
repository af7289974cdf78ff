package live_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
)

// calls makes a call for each size of input, some time apart.
func calls(agent string, from, every time.Duration, inputs ...uint32) (spans []span) {
	for i, input := range inputs {
		at := from + time.Duration(i+1)*every
		spans = append(spans, span{ID: fmt.Sprint(agent, at), Agent: agent, Model: "m", End: at, In: input, Out: 20 + uint32(i%5)})
	}
	return spans
}

func times(n int, input uint32) []uint32 { return slices.Repeat([]uint32{input}, n) }

func searches(from int, queries ...string) (spans []span) {
	for i, query := range queries {
		at := time.Duration(from+i+1) * 2 * second
		spans = append(spans, span{
			ID: fmt.Sprint("tool", from+i), Kind: record.KindTool, Tool: "search", Start: at, End: at + second,
			Attributes: []string{"gen_ai.tool.call.arguments", query},
		})
	}
	return spans
}

func alike(n int) (spans []span) {
	spans = calls("a", 0, second, times(n, 500)...)
	for i := range spans {
		spans[i].Out = 20
	}
	return spans
}

func TestAlerts(t *testing.T) {
	const minute = time.Minute
	quiet, quietMinutes := calls("a", 0, second, 900, 1000, 1100, 800, 950), calls("a", 0, minute, times(6, 5000)...)
	for name, c := range map[string]struct {
		history, fresh []span
		want           []live.AlertKind
	}{
		"one call far above its agent's others": {quiet, calls("a", minute, second, 20_000, 21_000), []live.AlertKind{live.CallSpike}},
		"a jump that stays small":               {quiet, calls("a", minute, second, 9000), nil},
		"another agent that always reads much":  {quiet, calls("b", minute, second, 90_000, 95_000), nil},
		"context that grows step by step":       {nil, calls("a", 0, 20*second, 500, 1e3, 2e3, 4e3, 8e3, 16e3, 32e3, 64e3), nil},
		"a spike in history":                    {slices.Concat(quiet, calls("a", minute, second, 50_000)), calls("a", 2*minute, second, 1000), nil},
		"a minute far above the others":         {quietMinutes, calls("a", 10*minute, second, times(100, 5000)...), []live.AlertKind{live.RateSpike}},
		"a busy start, hours after a quiet run": {quietMinutes, calls("a", 300*minute, second, times(100, 5000)...), nil},
		"the same search again and again":       {nil, searches(0, "x", "x", "x", "x", "x"), []live.AlertKind{live.Loop}},
		"a search for something new each time":  {nil, searches(0, "a", "b", "c", "d", "e"), nil},
		"a loop in history that has ended":      {searches(0, "x", "x", "x"), searches(3, "y"), nil},
		"a loop in history that goes on":        {searches(0, "x", "x", "x"), searches(3, "x", "x"), []live.AlertKind{live.Loop}},
		"the same counts again and again":       {nil, alike(20), []live.AlertKind{live.Streak}},
		"the same counts a few times":           {nil, alike(5), nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatch(t, live.Options{}, c.history...)
			alerts := w.first.Alerts
			for _, s := range c.fresh {
				alerts = append(alerts, w.add(s).Alerts...)
			}
			var got []live.AlertKind
			for _, alert := range alerts {
				got = append(got, alert.Kind)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got kinds %v, want %v", got, c.want)
			}
		})
	}
}

func TestRulesAreForNewDataOnly(t *testing.T) {
	r, err := rule.Parse("max(input_tokens) < 500 where agent:a", modeltest.Epoch)
	if err != nil {
		t.Fatal(err)
	}
	w := newWatch(t, live.Options{Rules: []*rule.Rule{r}}, calls("a", 0, second, 900)...)
	got := []int{len(w.first.Alerts)}
	for _, s := range calls("a", time.Minute, second, 100, 700, 100) {
		got = append(got, len(w.add(s).Alerts))
	}
	if !slices.Equal(got, []int{0, 0, 1, 0}) {
		t.Errorf("alerts at each step: %v", got)
	}
}

func TestACacheThatKeepsBeingLostAlertsOnce(t *testing.T) {
	// Each letter is a call: h reads the cache, and l does not.
	for fates, want := range map[string][]int{
		"lhhhhhhh": nil, "lllllllll": {4}, "lhllhllh": nil, "lhllllhlll": {5, 10},
	} {
		store := modeltest.NewStore(model.Options{Pricer: price.New()})
		monitor := live.NewMonitor(live.Options{})
		var got []int
		observe := func(snapshot *model.Snapshot, call int) {
			report, err := monitor.Observe(t.Context(), snapshot)
			if err != nil {
				t.Fatal(err)
			}
			for _, alert := range report.Alerts {
				if alert.Kind == live.CacheLosses && alert.Count == 3 && alert.Loss.Call == call {
					got = append(got, call)
				}
			}
		}
		observe(store.Add(), 0)
		for i, fate := range fates {
			call := calls("a", time.Duration(i)*second, second, uint32(5000+100*i))[0]
			call.Start = call.End - second
			call.Model = "gpt-4o"
			call.Flags = record.NoCacheRead
			if fate == 'h' {
				call.Cached = call.In - 100
			}
			observe(store.Add(call), i+1)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s alerts at calls %v, not %v", fates, got, want)
		}
	}
}
