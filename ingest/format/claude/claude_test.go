package claude_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

// line is a session's record at a second of one minute.
func line(second int, kind, members string) string {
	return fmt.Sprintf(`{"parentUuid":null,"type":%q,"cwd":"/src/shop","sessionId":"s1","uuid":"u%d","timestamp":"2026-10-05T14:00:%02dZ",%s}`+"\n",
		kind, second, second, members)
}

func says(content string) string { return `"message":{"role":"user","content":` + content + `}` }

func prompt(second int, text string) string {
	return line(second, "user", says(fmt.Sprintf("%q", text)))
}

func message(id string, output int, stop, block string) string {
	return fmt.Sprintf(`"message":{"id":%q,"model":"claude-sonnet-4-5","role":"assistant","content":[%s],"stop_reason":%s,`+
		`"usage":{"input_tokens":10,"cache_read_input_tokens":90,"output_tokens":%d}}`, id, block, stop, output)
}

func answer(second int, id string) string {
	return line(second, "assistant", message(id, 5, `"end_turn"`, `{"type":"text","text":"Done."}`))
}

func use(id, name, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, name, input)
}

func asks(second int, id, block string) string {
	return line(second, "assistant", message(id, 20, `"tool_use"`, block))
}

func outcome(id, content string, failed bool) string {
	return says(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%v}]`, id, content, failed))
}

func sidechain(members, lines string) string {
	return strings.ReplaceAll(lines, `"cwd":"/src/shop"`, `"cwd":"/src/shop/cart","isSidechain":true`+members)
}

var session = `{"type":"summary","summary":"Cart","leafUuid":"u9"}
{"type":"queue-operation","operation":"enqueue","timestamp":"2026-10-05T14:00:00Z","sessionId":"s1","content":"Fix it"}
` + prompt(1, "Fix the\ncart test") +
	line(2, "assistant", message("m1", 1, "null", `{"type":"thinking","thinking":"Run it first."}`)) +
	line(3, "assistant", message("m1", 1, "null", use("t1", "Bash", `{"command":"go test ./cart"}`))) +
	line(4, "user", outcome("t1", "Exit code 2\nFAIL cart", true)) +
	line(5, "assistant", message("m1", 99, `"tool_use"`, use("t2", "Read", `{"file_path":"cart.go"}`))) +
	line(6, "user", outcome("t2", "package cart", false)) +
	line(7, "system", `"subtype":"api_error","retryAttempt":1,"error":{"status":529}`) +
	line(8, "assistant", message("m2", 7, `"max_tokens"`, `{"type":"text","text":"The last item"}`)) +
	line(9, "system", `"subtype":"turn_duration","durationMs":8000`)

const sessionOutline = `
turn [turn] "Fix the cart test" 8s
  chat claude-sonnet-4-5 [chat] 4s 100>99 tool_call
  Bash [tool] "go test ./cart" 1s failed:exit_2
  Read [tool] "cart.go" 1s
  chat claude-sonnet-4-5 [chat] 2s 100>7 length
`

func TestSession(t *testing.T) {
	snapshot := ingesttest.Live(t, session)
	ingesttest.Expect(t, snapshot, sessionOutline)
	turn, bash := ingesttest.Named(t, snapshot, "turn"), ingesttest.Named(t, snapshot, "Bash")
	if got := bash.Session() + " " + bash.Project() + " " + bash.Agent(); got != "s1 /src/shop claude" {
		t.Errorf("scope = %s", got)
	}
	ingesttest.ExpectContent(t, turn, reader.InputKey, `cart test`)
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "chat claude-sonnet-4-5"), reader.OutputKey, "Run it first.", "go test", "cart.go")
	ingesttest.ExpectContent(t, bash, reader.ArgumentsKey, "go test ./cart")
	ingesttest.ExpectContent(t, bash, reader.ResultKey, "FAIL cart")
	if detail, _ := turn.Detail(); len(detail.Events) != 1 || detail.Events[0].Name != "retry" {
		t.Errorf("events = %v", detail.Events)
	}
}

func TestCopiesAddNothing(t *testing.T) {
	resumed := strings.ReplaceAll(session, `"s1"`, `"s2"`)
	more := strings.ReplaceAll(prompt(20, "Go on")+answer(21, "m3"), `"s1"`, `"s2"`)
	for name, copied := range map[string]string{
		"the same file": session,
		"a resume":      resumed,
		"new uuids":     strings.ReplaceAll(resumed, `"uuid":"u`, `"uuid":"v`),
	} {
		for _, files := range [][]string{{session, copied + more}, {copied + more, session}} {
			t.Run(name, func(t *testing.T) {
				ingesttest.Expect(t, ingesttest.Text(t, files...).Snapshot, sessionOutline+`turn [turn] "Go on" 1s
  chat claude-sonnet-4-5 [chat] 1s 100>5 stop
`)
			})
		}
	}
}

func TestForkLeavesHistoryWithItsSession(t *testing.T) {
	fork := strings.NewReplacer(`"sessionId":"s1","uuid":"u1"`, `"sessionId":"s2","uuid":"v1","forkedFrom":{"sessionId":"s1","messageUuid":"u1"}`).Replace(prompt(1, "Hi"))
	turn := ingesttest.Named(t, ingesttest.Text(t, fork).Snapshot, "turn")
	if turn.Session() != "s1" || turn.Trace().ID() != "u1" {
		t.Errorf("the copy is turn %s of %s", turn.Trace().ID(), turn.Session())
	}
}

func TestLikePromptsAtOneTimeStayApart(t *testing.T) {
	other := strings.NewReplacer(`"s1"`, `"s2"`, `"uuid":"u`, `"uuid":"v`).Replace(prompt(1, "Hi") + answer(2, "m2"))
	if totals := ingesttest.Text(t, prompt(1, "Hi")+answer(2, "m1"), other).Snapshot.Totals(); totals.Traces != 2 || totals.Calls != 2 {
		t.Errorf("totals = %+v", totals)
	}
}

func TestEndsOfTools(t *testing.T) {
	start := prompt(1, "Go") + asks(2, "m1", use("t1", "Bash", `{"command":"make"}`))
	for rest, want := range map[string]string{
		"": `"make" running`,
		line(5, "user", outcome("t1", "The user doesn't want to proceed with this tool use.", true)): `"make" 3s failed:denied`,
		line(5, "user", outcome("t1", "[Request interrupted by user for tool use]", true)):           `"make" 3s other`,
		line(5, "user", outcome("t1", "<tool_use_error>No such file</tool_use_error>", true)):        `"make" 3s failed:tool_error`,
		prompt(5, "[Request interrupted by user]"):                                                   `"make" 3s`,
		prompt(5, "Never mind"): `"make"`,
		prompt(5, "Also this") + line(6, "user", outcome("t1", "ok", false)): `"make" 4s`,
	} {
		if got := ingesttest.Outline(ingesttest.Live(t, start+rest)); !strings.Contains(got, "  Bash [tool] "+want+"\n") || strings.Count(got, "[tool]") != 1 {
			t.Errorf("after %swant %s in:\n%s", rest, want, got)
		}
	}
}

func TestLinesThatAreNoPromptOrCall(t *testing.T) {
	synthetic := strings.ReplaceAll(message("x", 0, `"stop_sequence"`, `{"type":"text","text":"API Error: 500"}`), "claude-sonnet-4-5", "<synthetic>")
	snapshot := ingesttest.Live(t, prompt(1, "<command-name>/model</command-name>")+
		prompt(2, "<local-command-stdout>Set</local-command-stdout>")+
		line(3, "user", `"isMeta":true,`+says(`"Caveat"`))+
		prompt(4, "<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>")+
		line(5, "assistant", `"isApiErrorMessage":true,"error":"rate_limit",`+synthetic)+
		line(6, "assistant", strings.Replace(synthetic, `"x"`, `"y"`, 1))+
		line(7, "progress", `"data":{"type":"agent_progress","message":{`+message("m9", 5, "null", "")+`}}`)+
		line(12, "system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"manual","preTokens":900,"durationMs":2000}`)+
		line(13, "user", `"isCompactSummary":true,`+says(`"This session is being continued"`))+
		prompt(10, "<command-name>/compact</command-name>")+
		prompt(20, "<task-notification><summary>Build finished</summary></task-notification>")+answer(21, "m1")+
		`{"type":"new-kind","requestId":"r1","usage":{"input_tokens":7}}`+"\n")
	ingesttest.Expect(t, snapshot, `
turn [turn] "/review 12" 1s
  chat [chat] 1s 0>0 failed:rate_limit
turn [turn] "/compact" 2s
  compaction [event] "from 900 tokens" 2s
turn [turn] "Build finished" 1s
  chat claude-sonnet-4-5 [chat] 1s 100>5 stop
`)
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "chat"), reader.ErrorKey, "API Error: 500")
}

var (
	delegates = prompt(1, "Count") + asks(2, "m1", use("t1", "Agent", `{"description":"Count files","subagent_type":"Explore","prompt":"How many?"}`))
	reported  = line(6, "user", outcome("t1", "21", false)+`,"toolUseResult":{"agentId":"a1","usage":{"input_tokens":10,"output_tokens":5}}`)
	child     = sidechain(`,"agentId":"a1"`, prompt(3, "How many?")+answer(5, "m2"))
)

func TestSubAgentHangsUnderItsTool(t *testing.T) {
	const below = `
    Explore [agent] "How many?" 2s
      chat claude-sonnet-4-5 [chat] 2s 100>5 stop
`
	unlike := strings.Replace(delegates, "How many?", "Reworded", 1)
	for name, files := range map[string][]string{
		"by id":           {unlike + reported, child},
		"child first":     {child, unlike + reported},
		"while it runs":   {child, delegates},
		"in the one file": {delegates + child + reported},
	} {
		snapshot := ingesttest.Text(t, files...).Snapshot
		if got := ingesttest.Outline(snapshot); !strings.HasSuffix(got, below) || snapshot.Totals().Input != 200 {
			t.Errorf("%s:\n%s", name, got)
		} else if project := ingesttest.Named(t, snapshot, "Explore").Project(); project != "/src/shop" {
			t.Errorf("%s: project = %s", name, project)
		}
	}
}

func TestInterleavedInlineSubAgents(t *testing.T) {
	after := func(parent, text string) string {
		return strings.Replace(text, `"parentUuid":null`, `"parentUuid":"`+parent+`"`, 1)
	}
	ingesttest.Expect(t, ingesttest.Live(t, prompt(1, "Both")+
		asks(2, "m1", use("t1", "Task", `{"prompt":"A"}`)+","+use("t2", "Task", `{"prompt":"B"}`))+
		sidechain("", prompt(3, "A")+prompt(4, "B")+after("u3", line(5, "attachment", `"attachment":{}`))+after("u4", answer(6, "m2"))+after("u5", answer(9, "m3")))), `
turn [turn] "Both" 1s
  chat claude-sonnet-4-5 [chat] 1s 100>20 tool_call
  Task [tool] "A" running
    general-purpose [agent] "A" 6s
      chat claude-sonnet-4-5 [chat] 6s 100>5 stop
  Task [tool] "B" running
    general-purpose [agent] "B" 2s
      chat claude-sonnet-4-5 [chat] 2s 100>5 stop
`)
}

func TestSideQuestionLeavesParentItsCalls(t *testing.T) {
	parent := prompt(1, "Hi") + answer(2, "m1")
	aside := sidechain(`,"agentId":"aside"`, parent+prompt(5, "By the way")+answer(6, "m2"))
	if totals := ingesttest.Text(t, aside, parent).Snapshot.Totals(); totals.Calls != 2 || totals.Input != 200 {
		t.Errorf("totals = %+v", totals)
	}
}

func TestFolderWithSideFiles(t *testing.T) {
	const id = "0a1b2c3d-0000-4000-8000-000000000001"
	folder := t.TempDir()
	launch := asks(10, "m3", use("t2", "Workflow", "{}")) + line(11, "user", outcome("t2", "Launched", false)+`,"toolUseResult":{"status":"async_launched","runId":"w1"}`)
	for name, text := range map[string]string{
		id + ".jsonl": strings.Replace(delegates, "How many?", "Reworded", 1) + launch,
		id + "/subagents/workflows/w1/agent-a2.jsonl": sidechain(`,"agentId":"a2"`, prompt(12, "Review")+answer(13, "m4")),
		id + "/subagents/agent-a1.jsonl":              child,
		id + "/subagents/agent-a1.meta.json":          `{"agentType":"counter","description":"Count files","toolUseId":"t1"}`,
		id + "/subagents/agent-gone.meta.json":        `{"agentType":"counter"}`,
		id + "/tool-results/b1.txt":                   `{"trace_id":"printed by a tool","input_tokens":5}`,
		"history.jsonl":                               `{"display":"Count","timestamp":1791208801000,"project":"/src/shop","sessionId":"s1"}`,
		"settings.json":                               `{"model":"opus","permissions":{"allow":[]}}`,
	} {
		path := filepath.Join(folder, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	ingesttest.Expect(t, ingesttest.Paths(t, folder).Snapshot, `
turn [turn] "Count" 10s
  chat claude-sonnet-4-5 [chat] 1s 100>20 tool_call
  Agent [tool] "Count files" running
    counter [agent] "How many?" 2s
      chat claude-sonnet-4-5 [chat] 2s 100>5 stop
  chat claude-sonnet-4-5 [chat] 8s 100>20 tool_call
  Workflow [tool] 1s
    claude [agent] "Review" 1s
      chat claude-sonnet-4-5 [chat] 1s 100>5 stop
`)
}

func TestHourCacheCostsMore(t *testing.T) {
	text := strings.Replace(answer(2, "m1"), `"cache_read_input_tokens":90`,
		`"cache_creation_input_tokens":3000,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000},"iterations":[{"type":"message","input_tokens":10}]`, 1)
	totals := ingesttest.Text(t, text).Snapshot.Totals()
	if want := (10*3 + 1000*3.75 + 2000*6 + 5*15) / 1e6; totals.Input != 3010 || math.Abs(totals.Cost-want) > 1e-12 {
		t.Errorf("totals = %+v, want a cost of %v", totals, want)
	}
}

func TestFlatRecordsAreLeftAlone(t *testing.T) {
	text := `{"agentType":"critic","input_tokens":5}` + "\n" + `{"session_id":"s","type":"result","input_tokens":7}`
	if totals := ingesttest.Text(t, text).Snapshot.Totals(); totals.Input != 12 {
		t.Errorf("totals = %+v", totals)
	}
}

func BenchmarkSession(b *testing.B) {
	long := strings.Replace(session, "package cart", strings.Repeat(`return \"cart\"\n`, 200), 1)
	ingesttest.Throughput(b, func(i int) string {
		return strings.NewReplacer(`"u1"`, fmt.Sprintf(`"u%d"`, i), `"m1"`, fmt.Sprintf(`"m%d"`, i), `"m2"`, fmt.Sprintf(`"n%d"`, i)).Replace(long)
	})
}
