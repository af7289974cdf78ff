package copilot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

func event(second int, kind, data string) string {
	return fmt.Sprintf(`{"type":%q,"id":"%[1]s%d","parentId":null,"timestamp":"2026-10-05T14:00:%02[2]dZ","data":{%s}}`+"\n", kind, second, data)
}

var start = event(0, "session.start", `"sessionId":"s","context":{"cwd":"/src/shop"}`) + prompt(1, "Build")

func prompt(second int, text string) string {
	return event(second, "user.message", fmt.Sprintf(`"content":%q`, text))
}

// reply has 10 tokens of output.
func reply(second int, model, more string) string {
	return event(second, "assistant.message", fmt.Sprintf(`"messageId":"m%d","model":%q,"content":"Done.","outputTokens":10%s`, second, model, more))
}

func totals(model string, requests, input, output int) string {
	return fmt.Sprintf(`%q:{"requests":{"count":%d},"usage":{"inputTokens":%d,"outputTokens":%d,"cacheReadTokens":%d,"reasoningTokens":%d}}`,
		model, requests, input, output, input/2, output/3)
}

func exit(second int, models ...string) string {
	return event(second, "session.shutdown", `"modelMetrics":{`+strings.Join(models, ",")+`}`)
}

func TestTotalsAtExitAreSharedAmongTheCalls(t *testing.T) {
	a2, a3 := reply(2, "a", ""), reply(3, "a", "")
	resumed := a2 + exit(3, totals("a", 1, 100, 10)) + event(4, "session.resume", "") + prompt(5, "Test") + reply(6, "a", "")
	const chunk = `,"chunkCount":2,"apiCallId":"c"`
	const shared, lacking = "even share", "no count of input"
	for name, c := range map[string]struct{ log, calls, doubt string }{
		"one call":                        {a2 + exit(9, totals("a", 1, 100, 10)), "a:100>10", ""},
		"two calls":                       {a2 + a3 + exit(9, totals("a", 2, 101, 20)), "a:50>10 a:51>10", shared},
		"a call to each model":            {a2 + reply(3, "b", "") + exit(9, totals("a", 1, 100, 10), totals("b", 1, 7, 10)), "a:100>10 b:7>10", ""},
		"no exit yet":                     {a2, "a:0>10", lacking},
		"a reply in two messages":         {reply(2, "a", chunk) + reply(3, "a", chunk) + exit(9, totals("a", 1, 100, 10)), "a:100>10", ""},
		"a call that was rewound":         {a2 + a3 + exit(9, totals("a", 1, 100, 10)), "a:0>10 a:100>10", lacking},
		"a request with no event":         {a2 + exit(9, totals("a", 2, 100, 25)), "a:50>10 a:50>15", shared},
		"totals that go on when resumed":  {resumed + exit(9, totals("a", 2, 400, 20)), "a:100>10 a:300>10", ""},
		"totals that begin afresh":        {resumed + exit(9, totals("a", 1, 400, 10)), "a:100>10 a:400>10", ""},
		"totals that fall":                {resumed + exit(9, totals("a", 1, 60, 12)), "a:100>10 a:60>12", ""},
		"an exit after no further call":   {a2 + exit(8, totals("a", 1, 100, 10)) + exit(9, totals("a", 1, 100, 10)), "a:100>10", ""},
		"replies with no model or counts": {event(2, "assistant.message", `"messageId":"m"`) + exit(9, totals("a", 1, 100, 10)), "a:100>10", ""},
		"a compaction, which is in no total": {
			a2 + event(3, "session.compaction_complete", `"compactionTokensUsed":{"inputTokens":7,"outputTokens":1}`) + exit(9, totals("a", 1, 100, 10)),
			"a:100>10 a:7>1", "",
		},
	} {
		for _, logs := range [][]string{{start + c.log}, {start + c.log, start + c.log}} {
			snapshot := ingesttest.Text(t, logs...).Snapshot
			var calls []string
			for _, trace := range snapshot.ByTime() {
				for span := range trace.Spans() {
					if span.IsCall() {
						calls = append(calls, fmt.Sprintf("%s:%d>%d", span.Model(), span.Usage().Input, span.Usage().Output))
					}
				}
			}
			if got := strings.Join(calls, " "); got != c.calls {
				t.Errorf("%s, in %d copies: calls are %q, want %q", name, len(logs), got, c.calls)
			}
			ingesttest.ExpectDoubt(t, name, snapshot, c.doubt)
		}
	}
}

func TestSharesAddUpExactly(t *testing.T) {
	got := ingesttest.Text(t, start+reply(2, "a", "")+reply(3, "a", "")+reply(4, "a", "")+exit(9, totals("a", 3, 1001, 32))).Snapshot.Totals()
	if got.Calls != 3 || got.Input != 1001 || got.CacheRead != 500 || got.Output != 32 || got.Reasoning != 10 {
		t.Errorf("totals = %+v", got)
	}
}

func TestToolsAndSubAgents(t *testing.T) {
	tool := func(second int, name, arguments, outcome string) string {
		id := fmt.Sprintf(`"toolCallId":"t%d",`, second)
		return event(second, "tool.execution_start", id+fmt.Sprintf(`"toolName":%q,"arguments":{%s}`, name, arguments)) +
			event(second+1, "tool.execution_complete", id+outcome)
	}
	subAgent := strings.ReplaceAll(event(9, "subagent.started", `"toolCallId":"t9","agentName":"explore"`)+prompt(9, "Look")+reply(10, "b", ""),
		`"parentId"`, `"agentId":"x","parentId"`)
	snapshot := ingesttest.Text(t, start+reply(2, "a", `,"reasoningText":"Look first.","toolRequests":[{"toolCallId":"t3","name":"bash","arguments":{}}]`)+
		tool(3, "bash", `"command":"make"`, `"success":true,"result":{"content":"no\n<shellId: 0 completed with exit code 2>"}`)+
		tool(5, "view", "", `"success":false,"error":{"message":"Not found"}`)+tool(7, "edit", "", `"success":false,"error":{"code":"denied"}`)+
		tool(9, "task", `"prompt":"Look"`, `"success":true`)+subAgent+
		event(11, "user.message", `"content":"Hurry","delivery":"steering"`)+event(11, "user.message", `"isAutopilotContinuation":true`)+
		event(12, "session.error", `"errorType":"quota"`)+exit(13, totals("a", 1, 100, 10), totals("b", 1, 7, 10))).Snapshot
	ingesttest.Expect(t, snapshot, `
turn [turn] "Build" 11s failed:quota
  chat a [chat] 1s 100>10 tool_call
  bash [tool] "make" 1s failed:exit_2
  view [tool] 1s failed:tool_error
  edit [tool] 1s failed:denied
  task [tool] "Look" 1s
    explore [agent] "Look" 1s
      chat b [chat] 1s 7>10
`)
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "chat a"), reader.OutputKey, "Look first.", "Done.", `"bash"`)
}

func TestTheTitleIsInTheWorkspaceFile(t *testing.T) {
	for yaml, want := range map[string]string{
		"id: s\nname: Mend the build\n":      "Mend the build",
		"id: s\r\nname: 'It''s: broken'\r\n": "It's: broken",
		"id: s\nsummary: |-\n  One\n  Two\n": "One",
		"id: s\nname: \"a \\\"b\\\"\"\n":     `a "b"`,
		"id: other\nname: Not its own\n":     "",
	} {
		folder := t.TempDir()
		for name, text := range map[string]string{"workspace.yaml": yaml, "events.jsonl": start} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		snapshot := ingesttest.Paths(t, filepath.Join(folder, "events.jsonl")).Snapshot
		if got := snapshot.SessionTitle(snapshot.Trace(0).Scope().Session); got != want {
			t.Errorf("%q gives the title %q, want %q", yaml, got, want)
		}
	}
}
