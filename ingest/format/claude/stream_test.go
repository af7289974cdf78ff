package claude_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/record"
)

func event(kind, members string) string {
	return fmt.Sprintf(`{"type":%q,"session_id":"s1",%s}`+"\n", kind, members)
}

func streamed(id string) string {
	return event("assistant", message(id, 1, "null", `{"type":"text","text":"Done."}`))
}

// result ends a turn that had calls, after total of them in the session.
func result(id string, calls, total int, more string) string {
	return event("result", fmt.Sprintf(`"subtype":"success","uuid":%q,"duration_ms":9000,"stop_reason":"end_turn",`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d},`+
		`"modelUsage":{"claude-sonnet-4-5[1m]":{"inputTokens":%d,"cacheReadInputTokens":%d,"outputTokens":%d}%s}`,
		id, 10*calls, 90*calls, 50*calls, 10*total, 90*total, 50*total, more))
}

var opening = event("system", `"subtype":"hook_started"`) + event("system", `"subtype":"init","cwd":"/src/shop"`)

func TestStreamAddsWhatOnlyTheResultHas(t *testing.T) {
	working := opening + event("assistant", message("m1", 1, "null", use("t1", "Agent", `{"description":"Look","subagent_type":"Explore"}`)))
	ingesttest.Expect(t, ingesttest.Live(t, working), `
turn [turn]
  chat claude-sonnet-4-5 [chat] 100>1
  Agent [tool] "Look" running
`)
	snapshot := ingesttest.Live(t, working+
		event("user", `"parent_tool_use_id":"t1",`+says(`"Look around"`))+
		event("assistant", `"parent_tool_use_id":"t1",`+message("m2", 50, "null", ""))+
		event("user", outcome("t1", "Nothing", false))+streamed("m3")+
		result("r1", 2, 3, `,"claude-haiku-4-5":{"inputTokens":500,"outputTokens":12}`)+
		streamed("m4")+result("r2", 1, 4, `,"claude-haiku-4-5":{"inputTokens":500,"outputTokens":12}`))
	ingesttest.Expect(t, snapshot, `
turn [turn] 9s
  chat claude-sonnet-4-5 [chat] 100>1
  Agent [tool] "Look"
    Explore [agent] "Look around"
      chat claude-sonnet-4-5 [chat] 100>50
  chat claude-sonnet-4-5 [chat] 100>99 stop
  unlogged usage [chat] 500>12
turn [turn] 9s
  chat claude-sonnet-4-5 [chat] 100>50 stop
`)
	if project := ingesttest.Named(t, snapshot, "Explore").Project(); project != "/src/shop" {
		t.Errorf("project = %q", project)
	}
}

func TestStreamTotals(t *testing.T) {
	once := opening + streamed("m1") + result("r1", 1, 1, "")
	failure := event("result", `"subtype":"success","is_error":true,"uuid":"r1","result":"Overloaded"`)
	for name, c := range map[string]struct {
		files []string
		want  string // calls, input, output and errors
	}{
		"a copy":                        {[]string{once, once}, "1 100 50 0"},
		"after the session's own file":  {[]string{prompt(1, "Hi") + line(2, "assistant", message("m1", 50, "null", "")), once}, "1 100 50 0"},
		"before the session's own file": {[]string{once, prompt(1, "Hi") + line(2, "assistant", message("m1", 50, "null", ""))}, "1 100 50 0"},
		"totals carried over":           {[]string{streamed("m1") + result("r1", 1, 8, "")}, "1 100 50 0"},
		"a sub-agent that shows no call": {[]string{
			event("system", `"subtype":"task_started","task_id":"a1","tool_use_id":"t1"`) + streamed("m1") + result("r1", 1, 2, ""),
		}, "2 200 100 0"},
		"a compaction that shows no call": {[]string{
			streamed("m1") + event("system", `"subtype":"compact_boundary","uuid":"c1"`) + result("r1", 1, 2, ""),
		}, "2 200 100 0"},
		"a sub-agent that shows only one call": {[]string{
			streamed("m1") + event("assistant", `"parent_tool_use_id":"t1",`+message("m2", 50, "null", "")) + result("r1", 1, 3, ""),
		}, "3 300 150 0"},
		"a side call without a cache": {[]string{
			streamed("m1") + strings.Replace(result("r1", 1, 1, ""), `"inputTokens":10`, `"inputTokens":17`, 1),
		}, "2 107 50 0"},
		"a later turn's unlogged call": {[]string{once + streamed("m2") + result("r2", 1, 3, "")}, "3 300 150 0"},
		"totals started afresh":        {[]string{result("r1", 3, 3, "") + result("r2", 1, 1, "")}, "2 400 200 0"},
		"another session's totals": {[]string{
			result("r1", 1, 1, "") + strings.Replace(result("r2", 2, 2, ""), `"s1"`, `"s2"`, 1),
		}, "2 300 150 0"},
		"a result without totals": {[]string{
			event("result", `"subtype":"success","uuid":"r1","usage":{"input_tokens":10,"output_tokens":5}`),
		}, "1 10 5 0"},
		"a result alone":       {[]string{result("r1", 2, 2, "")}, "1 200 100 0"},
		"a failed result":      {[]string{failure}, "0 0 0 1"},
		"a failure told twice": {[]string{event("assistant", `"error":"server_error",`+message("m1", 0, "null", "")) + failure}, "1 100 0 1"},
		"partial messages": {[]string{
			event("stream_event", `"event":{"type":"message_start",`+message("m1", 1, "null", "")+`}`) + streamed("m1") +
				event("stream_event", `"event":{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":44}}`),
		}, "1 100 44 0"},
	} {
		totals := ingesttest.Text(t, c.files...).Snapshot.Totals()
		if got := fmt.Sprint(totals.Calls, totals.Input, totals.Output, totals.Errors); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// orders returns every order of some files.
func orders(files ...string) (all [][]string) {
	if len(files) == 1 {
		return [][]string{files}
	}
	for i, first := range files {
		for _, rest := range orders(slices.Delete(slices.Clone(files), i, i+1)...) {
			all = append(all, append([]string{first}, rest...))
		}
	}
	return all
}

func loggedCall(second int, id, block string) string {
	return line(second, "assistant", message(id, 50, "null", block))
}

// expectInAnyOrder checks the tokens of some files, and that the count of calls is right or in doubt.
func expectInAnyOrder(t *testing.T, name string, calls, tokensOfCalls int64, files ...string) {
	t.Helper()
	for i, ordered := range orders(files...) {
		snapshot := ingesttest.Text(t, ordered...).Snapshot
		totals := snapshot.Totals()
		if totals.Input != 100*tokensOfCalls || totals.Output != 50*tokensOfCalls {
			t.Errorf("%s, order %d: %d in and %d out", name, i, totals.Input, totals.Output)
		}
		doubts := snapshot.Doubts()
		if len(doubts.Bearing(record.OnUsage)) > 0 || int64(totals.Calls) != calls && len(doubts) == 0 {
			t.Errorf("%s, order %d: %d calls, and the doubts %v", name, i, totals.Calls, doubts)
		}
	}
}

func TestStreamBesideItsSessionCountsOnce(t *testing.T) {
	delegate := use("t1", "Agent", `{"prompt":"How many?"}`)
	started := event("system", `"subtype":"task_started","task_id":"a1","tool_use_id":"t1"`)
	subAgentCall := func(tool, id string) string {
		return event("assistant", `"parent_tool_use_id":"`+tool+`",`+message(id, 1, "null", ""))
	}
	// The totals have one call that neither log shows.
	stream := opening + event("assistant", message("m1", 1, "null", delegate)) + started + subAgentCall("t1", "m2") +
		event("user", `"tool_use_result":{"agentId":"a1"},`+outcome("t1", "21", false)) + streamed("m4") + result("r1", 2, 5, "")
	parent := prompt(1, "Count") + loggedCall(2, "m1", delegate) + reported + loggedCall(7, "m4", "")
	child := sidechain(`,"agentId":"a1"`, prompt(3, "How many?")+loggedCall(4, "m2", "")+loggedCall(5, "m3", ""))
	expectInAnyOrder(t, "a sub-agent", 5, 5, stream, parent, child)
	expectInAnyOrder(t, "the stream twice", 5, 5, stream, stream, parent, child)
	expectInAnyOrder(t, "an older version", 5, 5, strings.Replace(stream, started, "", 1), parent, child)
	expectInAnyOrder(t, "no file of the sub-agent", 4, 5, stream, parent)

	resume := use("t3", "SendMessage", "{}")
	stream += event("assistant", message("m5", 1, "null", resume)) + strings.Replace(started, "t1", "t3", 1) +
		subAgentCall("t3", "m6") + streamed("m8") + result("r2", 2, 10, "")
	parent += prompt(10, "Again") + loggedCall(11, "m5", resume) + loggedCall(15, "m8", "")
	child += sidechain(`,"agentId":"a1"`, loggedCall(12, "m6", "")+loggedCall(13, "m7", ""))
	expectInAnyOrder(t, "a resumed sub-agent", 9, 10, stream, parent, child)
}

func TestStreamGivesTheCompactionThatItsSessionLacks(t *testing.T) {
	const compaction = `"subtype":"compact_boundary"`
	stream := opening + streamed("m1") + event("system", compaction+`,"uuid":"u3"`) + streamed("m2") + result("r1", 2, 3, "")
	session := prompt(1, "Count") + loggedCall(2, "m1", "") + line(3, "system", compaction) + loggedCall(4, "m2", "")
	expectInAnyOrder(t, "a compaction", 3, 3, stream, session)
}
