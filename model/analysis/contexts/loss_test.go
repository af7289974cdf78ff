package contexts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestCacheLosses(t *testing.T) {
	const held = "opening 8000×2, a 1000×1"
	// after makes a call of 8,000 tokens and, after a tool and a pause, one of 9,010.
	after := func(first call, pause time.Duration, second call) *script {
		first.in, first.out = 8000, 10
		second.in, second.model = 9010, first.model
		return newScript().request().call(first).tool("a").wait(pause).call(second)
	}
	rising := func(calls uint32) *script {
		s := newScript().request()
		for i := range calls {
			s.call(call{in: 2000 + 10*i, out: 10})
		}
		return s
	}
	outlines{
		"a hit":                         {after(call{}, 0, call{cached: 8000}), held},
		"rounding to blocks":            {after(call{}, 0, call{cached: 7168}), held},
		"Gemini's larger blocks":        {after(call{model: "gemini-2.5-pro"}, 0, call{cached: 5000}), held},
		"a missing count is not zero":   {after(call{}, 0, call{cached: unknownCount}), held},
		"a model with no cache":         {after(call{model: "gpt-4"}, 0, call{}), held},
		"no price and no sign of cache": {after(call{model: "unheard-of"}, 0, call{}), held},
		"no price, but a cache":         {after(call{model: "unheard-of", cached: 500}, 0, call{}), held + ", lost 8000 at 2: unknown"},
		"a recorded zero":               {after(call{}, 0, call{}), held + ", lost 8000 at 2: unknown"},
		"a part":                        {after(call{}, 0, call{cached: 3000}), held + ", lost 5000 at 2: unknown"},
		"a pause":                       {after(call{}, 6*time.Minute, call{}), held + ", lost 8000 at 2: expired"},
		"a pause within an hour's cache": {
			after(call{model: sonnet, written: 8000, hour: 8000}, 6*time.Minute, call{}), held + ", lost 8000 at 2: unknown",
		},
		"the log's own cause comes first": {
			after(call{}, time.Hour, call{missReason: "tools_changed"}), held + ", lost 8000 at 2: prefix_changed tools",
		},
		"a reason that names no cause": {
			after(call{}, time.Hour, call{missReason: "previous_message_not_found"}), held + ", lost 8000 at 2: expired",
		},
		"a prefix too short to cache": {
			newScript().request().call(call{in: 900, out: 10}).tool("a").call(call{in: 5910}), "a 5000×1, opening 900×2",
		},
		"a compaction": {
			newScript().turn().call(call{in: 8000, out: 10}).compaction().call(call{in: 7500}), "opening 8000×1, summary ~7500×1, compaction at 2",
		},
		"two calls may rise by chance": {rising(2), "opening 2000×2"},
		"four do not":                  {rising(4), "opening 2000×4, lost 2000 at 2: unknown, lost 2010 at 3: unknown, lost 2020 at 4: unknown"},
	}.check(t)
}

func TestALossCostsWhatAHitWouldHaveSaved(t *testing.T) {
	bill := newScript().turn().call(call{model: sonnet, in: 8000, out: 10, written: 8000}).tool("a").
		call(call{model: sonnet, in: 9010, cached: 3000, written: 6010}).bill(t)
	if got, want := bill.Contexts[0].Losses[0].Cost, 5000*(3.75-0.3)/1e6; !isClose(got, want) {
		t.Errorf("got $%v, want $%v", got, want)
	}
}

func TestThePlaceWhereAPrefixChanged(t *testing.T) {
	clock := func(at string) message { return says("system", "Be brief.\nIt is "+at+".\n"+words("rule", 2000)) }
	for name, c := range map[string]struct {
		first, second call
		want          contexts.Place
	}{
		"a line of the system prompt": {
			call{prompt: list(clock("10:00"), question)}, call{prompt: list(clock("10:01"), question, asks("a"), gives("a", 500))},
			contexts.Place{Part: contexts.System, Line: 2, Before: "It is 10:00.", After: "It is 10:01."},
		},
		"the order of the tools": {
			call{prompt: list(system, question), tools: []string{"a", "b"}},
			call{prompt: list(system, question, asks("a"), gives("a", 500)), tools: []string{"b", "a"}},
			contexts.Place{Part: contexts.Tools},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.first.in, c.first.out, c.first.reply = 3000, 10, list(asks("a"))
			c.second.in = 3510
			losses := newScript().request().call(c.first).wait(time.Hour).call(c.second).bill(t).Contexts[0].Losses
			if len(losses) != 1 || losses[0].Cause != contexts.PrefixChanged || losses[0].Place != c.want {
				t.Fatalf("got %d losses, the first %+v", len(losses), losses[:min(len(losses), 1)])
			}
		})
	}
}

func TestAdvice(t *testing.T) {
	// loop makes five calls, each of which is sent a result of 500 tokens more.
	loop := func(each call, content func(i int) []string) *script {
		s := newScript().request()
		for i := range 5 {
			each.in, each.out = uint32(3000+510*i), 10
			s.call(each).tool("read", content(i)...)
		}
		return s
	}
	noContent := func(int) []string { return nil }
	uncounted := call{cached: unknownCount}
	// offering makes runs of three calls, each of which is offered three tools and calls one.
	offering := func(called ...string) *script {
		s := newScript()
		for _, tool := range called {
			s.begin(record.KindWorkflow, "")
			prompt := list(question)
			for i := range uint32(3) {
				c := said(1700+20*i, asks(tool), prompt...)
				c.tools = []string{"a", "b", "c"}
				s.call(c)
				prompt = append(slices.Clip(prompt), asks(tool), gives(tool, 10))
			}
		}
		return s
	}
	requests := func(pause time.Duration, cached int) *script {
		s := newScript()
		for i := range 4 {
			s.begin(record.KindWorkflow, "").call(call{model: sonnet, in: 2100, cached: cached, prompt: list(system, says("user", words(fmt.Sprint(i), 100)))})
			s.wait(pause)
		}
		return s
	}
	for name, c := range map[string]struct {
		script *script
		want   string
	}{
		"a healthy run has none": {loop(uncounted, noContent), ""},
		"one result takes most of the bill": {
			newScript().request().counts(1000, 10).tool("a").counts(9010, 10).tool("b").counts(9100, 10), "large_result ×2 saves $0.0360",
		},
		"but not if it is sent only once": {newScript().request().counts(1000, 10).tool("a").counts(9010, 10), ""},
		"the same file is read again": {
			loop(uncounted, func(i int) []string { return []string{"abacd"[i : i+1], "text"} }),
			"repeated_result ×1 saves $0.0025",
		},
		"but it had changed": {loop(uncounted, func(i int) []string { return []string{"path", fmt.Sprint("text ", i)} }), ""},
		"or had left the context": {
			newScript().turn().counts(3000, 10).tool("read", "path", "text").counts(4010, 10).compaction().
				counts(3100, 10).tool("read", "path", "text").counts(4110, 10),
			"",
		},
		"a history that is never cached":   {loop(call{}, noContent), "never_cached ×4 saves $0.0188"},
		"where caching must be asked for":  {loop(call{model: sonnet}, noContent), "never_cached ×4 saves $0.0391 if turned on"},
		"a prompt that many requests send": {requests(time.Minute, 0), "uncached_prompt ×3 saves $0.0162 if turned on"},
		"but too seldom for a cache":       {requests(time.Hour, 0), ""},
		"or that is cached":                {requests(time.Minute, 2000), ""},
		"tools that are never called":      {offering("a"), "unused_tools ×3 saves $0.0080 b c"},
		"by any run":                       {offering("a", "b"), "unused_tools ×6 saves $0.0080 c"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, a := range c.script.bill(t).Advice {
				text := fmt.Sprintf("%s ×%d saves $%.4f %s", a.Kind, a.Times, a.Saving, strings.Join(a.Tools, " "))
				got = append(got, strings.TrimSpace(text+map[bool]string{true: "if turned on"}[a.IsOff]))
			}
			if got := strings.Join(got, "; "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheFinderAgreesWithTheBill(t *testing.T) {
	traces := newScript().turn().call(call{in: 8000, out: 10}).tool("a").call(call{in: 12010, out: 10, cached: 8000}).
		wait(time.Hour).turn().call(call{in: 12050, out: 10}).traces()
	lost, err := contexts.FindLostCaches(t.Context(), traces[1:])
	if want := read(t, traces).Contexts[0].Losses[0].Span; err != nil || len(lost) != 1 || !lost[want.Handle()] {
		t.Errorf("found %v, want %s: %v", lost, want.ID(), err)
	}
}
