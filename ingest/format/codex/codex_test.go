package codex_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

const minute = 1791208800 // 2026-10-05T14:00:00Z

func line(second int, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-10-05T14:00:%02dZ","type":%q,"payload":{%s}}`+"\n", second, kind, payload)
}

func meta(second int, id, more string) string {
	return line(second, "session_meta", fmt.Sprintf(`"id":%q,"timestamp":"2026-10-05T14:00:%02dZ","cwd":"/src/shop"%s`, id, second, more))
}

func event(second int, kind, more string) string {
	return line(second, "event_msg", `"type":"`+kind+`"`+more)
}

func item(second int, kind, more string) string {
	return line(second, "response_item", `"type":"`+kind+`",`+more)
}

func prompt(second int, text string) string {
	return item(second, "message", `"role":"user","content":[{"type":"input_text","text":"<environment_context>"}]`) +
		event(second, "user_message", fmt.Sprintf(`,"message":%q`, text)) + line(second, "turn_context", `"model":"gpt-5"`)
}

func begins(second int, id, text string) string {
	return event(second, "task_started", fmt.Sprintf(`,"turn_id":%q,"started_at":%d`, id, minute+second)) + prompt(second, text)
}

func says(second int) string {
	return event(second, "agent_message", `,"message":"Done."`) + item(second, "message", `"role":"assistant","content":[{"type":"output_text","text":"Done."}]`)
}

// count is the token_count after so many calls.
func count(second, calls int) string {
	return event(second, "token_count", fmt.Sprintf(`,"info":{"total_token_usage":{"input_tokens":%d,"output_tokens":%d},`+
		`"last_token_usage":{"input_tokens":100,"cached_input_tokens":60,"output_tokens":10,"reasoning_output_tokens":4}}`, 100*calls, 10*calls))
}

func calls(second int, name, arguments string) string {
	return item(second, "function_call", fmt.Sprintf(`"name":%q,"call_id":"c1","arguments":%q`, name, arguments))
}

func output(second int, text string) string {
	return item(second, "function_call_output", fmt.Sprintf(`"call_id":"c1","output":%q`, text))
}

func done(second int) string { return event(second, "task_complete", "") }

var (
	asked  = begins(1, "turn1", "Run the tests") + event(1, "token_count", `,"info":null`) + calls(3, "shell", `{"command":["bash","-lc","go test"]}`)
	failed = output(4, "Exit code: 1\nWall time: 1s\nOutput:\nFAIL")
	rest   = says(6) + count(7, 2) + done(8)
	parent = meta(0, "p", "") + asked + count(3, 1) + failed + count(5, 1) + rest
)

const parentOutline = `
turn [turn] "Run the tests" 7s
  chat gpt-5 [chat] 2s 100>10 tool_call
  shell [tool] "go test" 1s failed:exit_1
  chat gpt-5 [chat] 2s 100>10 stop
`

func TestRollout(t *testing.T) {
	record := func(second int, id string) string {
		return line(second, "token_usage_record", `"response_id":"`+id+`","usage":{"input_tokens":100,"cached_input_tokens":60,"output_tokens":10,"reasoning_output_tokens":4}`)
	}
	unchanged := event(5, "token_count", `,"info":{"total_token_usage":{"input_tokens":100,"output_tokens":10},"last_token_usage":{"total_tokens":900}}`)
	for name, text := range map[string]string{
		"counts repeat":          parent,
		"count after the output": meta(0, "p", "") + asked + failed + count(4, 1) + unchanged + rest,
		"count before the items": meta(0, "p", "") + begins(1, "turn1", "Run the tests") + count(3, 1) +
			calls(3, "shell", `{"cmd":"go test"}`) + failed + count(6, 2) + says(6) + done(8),
		"usage records too": meta(0, "p", "") + asked + record(3, "r1") + failed + count(4, 1) + says(6) + record(6, "r2") + count(7, 2) + done(8),
		"history elsewhere": meta(0, "p", `,"history_base":{"thread_id":"q"}`) + count(0, 7) + asked + count(3, 8) + failed + says(6) + count(7, 9) + done(8),
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := ingesttest.Live(t, text)
			ingesttest.Expect(t, snapshot, parentOutline)
			ingesttest.Expect(t, ingesttest.Text(t, text, text).Snapshot, parentOutline)
			ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "turn"), reader.InputKey, "Run the tests")
			ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "shell"), reader.ResultKey, "FAIL")
			ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "chat gpt-5"), reader.OutputKey, "go test")
		})
	}
}

func TestACorruptRunningTotalChangesNoCall(t *testing.T) {
	text := meta(0, "p", "") + asked + count(3, 1) + failed + count(5, 1) + count(5, 1) + rest + count(8, 2)
	for _, at := range regexp.MustCompile(`"total_token_usage":\{[^}]*\}`).FindAllStringIndex(text, -1) {
		for _, corrupt := range []string{
			`"total_token_usage":null`, `"x":0`, `"total_token_usage":{"input_tokens":-5,"output_tokens":10}`,
			`"total_token_usage":{"input_tokens":5000000000,"output_tokens":"x"}`, `"total_token_usage":{"input_tokens":101,"output_tokens":10}`,
		} {
			ingesttest.Expect(t, ingesttest.Text(t, text[:at[0]]+corrupt+text[at[1]:]).Snapshot, parentOutline)
		}
	}
	stuck := strings.Replace(count(7, 1), `"input_tokens":100,"cached`, `"input_tokens":150,"cached`, 1)
	if totals := ingesttest.Text(t, asked+count(3, 1)+failed+says(6)+stuck+stuck).Snapshot.Totals(); totals.Input != 250 {
		t.Errorf("a total that did not move gave %+v", totals)
	}
}

func TestEndsOfTurns(t *testing.T) {
	const call = "\n  chat gpt-5 [chat] 2s 100>10 tool_call\n  shell [tool] \"go test\""
	for rest, want := range map[string]string{
		"": `2s running` + call + " running\n",
		event(5, "turn_aborted", `,"reason":"interrupted"`):                                                   `4s` + call + " 2s\n",
		event(5, "task_complete", `,"error":{"message":"No more","codex_error_info":"usage_limit_exceeded"}`): `4s failed:usage_limit_exceeded` + call + " 2s\n",
		begins(9, "turn2", "Again"): `2s` + call + "\n" + `turn [turn] "Again" running` + "\n",
	} {
		ingesttest.Expect(t, ingesttest.Live(t, meta(0, "p", "")+asked+count(3, 1)+rest), `turn [turn] "Run the tests" `+want)
	}
}

func TestToolOutcomes(t *testing.T) {
	for text, want := range map[string]string{
		"Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 127\nOutput:\n":                    "exit_127",
		"Chunk ID: 1\nProcess exited with code 0\nOutput:\nProcess exited with code 3":                  "",
		"Chunk ID: 1\nProcess running with session ID 7\nOutput:\n":                                     "",
		`{"output":"no","metadata":{"exit_code":2}}`:                                                    "exit_2",
		"Script failed\nWall time 0.2 seconds\nOutput:\n":                                               "script_failed",
		"exec command rejected by user":                                                                 "denied",
		"Wall time: 3 seconds\naborted by user":                                                         "",
		"A file that a tool read, in which it says\nProcess exited with code 1\nand then Script failed": "",
	} {
		tool := ingesttest.Named(t, ingesttest.Live(t, asked+output(4, text)), "shell")
		if tool.ErrorType() != want || tool.Failed() != (want != "") || tool.Running() {
			t.Errorf("%q: failed with %q, want %q", text, tool.ErrorType(), want)
		}
	}
}

func TestPaginatedItemsAndCompaction(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Live(t, meta(0, "p", "")+event(1, "task_started", `,"turn_id":"turn1"`)+line(1, "turn_context", `"model":"gpt-5"`)+
		event(1, "item_completed", `,"item":{"type":"UserMessage","content":[{"type":"text","text":"Build"}]}`)+
		item(2, "web_search_call", `"action":{"query":"make"}`)+
		item(2, "custom_tool_call", `"name":"exec","call_id":"c1","input":"await build()"`)+
		event(4, "item_completed", fmt.Sprintf(`,"started_at_ms":%d000,"item":{"type":"CommandExecution","id":"e1","command":["make"],"exit_code":2}`, minute+3))+
		item(5, "custom_tool_call_output", `"call_id":"c1","output":[{"type":"input_text","text":"Script completed"}]`)+count(5, 1)+
		line(6, "compacted", `"message":"So far","replacement_history":[{"type":"function_call","name":"old","call_id":"c0"}]`)+count(6, 1)+
		item(7, "custom_tool_call", `"name":"apply_patch","call_id":"c2","input":"*** Begin Patch\n*** Update File: a.go\n@@\n"`)+count(7, 2)+done(8)), `
turn [turn] "Build" 7s
  chat gpt-5 [chat] 1s 100>10 tool_call
  web_search [tool] "make"
  exec [tool] "await build()" 3s
    exec_command [tool] "make" 1s failed:exit_2
  compaction [event]
  chat gpt-5 [chat] 1s 100>10 tool_call
  apply_patch [tool] "a.go" 1s
`)
}

// copyOf gives lines the time of their copying.
func copyOf(lines string, second int) string {
	return regexp.MustCompile(`(?m)^\{"timestamp":"[^"]*"`).ReplaceAllString(lines, fmt.Sprintf(`{"timestamp":"2026-10-05T14:00:%02dZ"`, second))
}

func TestForkCountsOnlyItsOwn(t *testing.T) {
	without := func(kind, lines string) string {
		return regexp.MustCompile(`(?m)^.*"`+kind+`".*\n`).ReplaceAllString(lines, "")
	}
	fork := meta(20, "f", `,"forked_from_id":"p"`) + copyOf(parent, 20) + begins(20, "turn2", "Again") + count(21, 2) + says(22) + count(22, 3) + done(22)
	var numbered string
	for i, text := range strings.SplitAfter(strings.TrimSpace(strings.ReplaceAll(fork, "started_at", "x")), "\n") {
		numbered += fmt.Sprintf(`{"ordinal":%d,%s`, i, text[1:])
	}
	const own = "turn [turn] \"Again\" 2s\n  chat gpt-5 [chat] 2s 100>10 stop\n"
	for name, text := range map[string]string{
		"by start time":         fork,
		"by the second meta":    strings.Replace(fork, `"forked_from_id"`, `"x"`, 1),
		"by the time in an id":  strings.Replace(fork, fmt.Sprintf(`"turn1","started_at":%d`, minute+1), fmt.Sprintf(`"%08x-%04x-7000-8000-000000000000"`, minute*1000>>16, minute*1000&0xffff), 1),
		"by ordinal":            strings.Replace(numbered, `"cwd"`, fmt.Sprintf(`"subagent_history_start_ordinal":%d,"cwd"`, strings.Count(parent, "\n")+1), 1),
		"by the pause after it": without("task_started", fork),
	} {
		t.Run(name, func(t *testing.T) {
			ingesttest.Expect(t, ingesttest.Live(t, text), own)
			ingesttest.Expect(t, ingesttest.Text(t, text, parent).Snapshot, parentOutline+own)
			ingesttest.Expect(t, ingesttest.Text(t, parent+text).Snapshot, parentOutline+own)
		})
	}
}

func TestSubAgentHangsUnderItsSpawn(t *testing.T) {
	child := meta(4, "c", `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"p","agent_role":"explorer","agent_path":"/root/look"}}}`) +
		begins(4, "turn2", "Look") + says(5) + count(5, 1) + done(5)
	for _, answer := range []string{`{"agent_id":"c"}`, `{"task_name":"/root/look"}`, "spawned"} {
		spawner := meta(0, "p", "") + begins(1, "turn1", "Go") + calls(3, "spawn_agent", `{"message":"Look"}`) + count(3, 1) + output(4, answer) + done(6)
		for _, files := range [][]string{{spawner, child}, {child, spawner}} {
			ingesttest.Expect(t, ingesttest.Text(t, files...).Snapshot, `
turn [turn] "Go" 5s
  chat gpt-5 [chat] 2s 100>10 tool_call
  spawn_agent [tool] "Look" 1s
    explorer [agent] "Look" 1s
      chat gpt-5 [chat] 1s 100>10 stop
`)
		}
	}
}

func TestOlderFiles(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Live(t, meta(0, "p", "")+prompt(1, "One")+says(2)+count(2, 1)+prompt(5, "Two")+count(5, 1)+says(7)+count(7, 2)), `
turn [turn] "One" 1s
  chat gpt-5 [chat] 1s 100>10 stop
turn [turn] "Two" 2s
  chat gpt-5 [chat] 2s 100>10 stop
`)
	ingesttest.Expect(t, ingesttest.Live(t, `{"id":"p","timestamp":"2025-06-01T10:00:00Z","instructions":null}
{"record_type":"state"}
{"type":"message","role":"user","content":[{"type":"input_text","text":"List"}]}
{"type":"function_call","name":"shell","call_id":"c1","arguments":"{\"command\":[\"ls\",\"-l\"]}"}
{"type":"function_call_output","call_id":"c1","output":"{\"output\":\"\",\"metadata\":{\"exit_code\":0}}"}
{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Empty."}]}
`), `
turn [turn] "List"
  chat [chat] 0>0 tool_call
  shell [tool] "ls -l"
  chat [chat] 0>0 stop
`)
}

func BenchmarkRollout(b *testing.B) {
	long := strings.Replace(parent, "FAIL", strings.Repeat(`return \"cart\"\n`, 200), 1)
	ingesttest.Throughput(b, func(i int) string { return strings.Replace(long, "turn1", fmt.Sprint("turn", i), 1) })
}

// A turn that hits the account's limit, or is interrupted at once, ends before any call.
func TestATurnWithNoCallDoesNotTakeInTheNext(t *testing.T) {
	log := meta(0, "s1", "") + begins(1, "t1", "First") + event(2, "task_complete", `,"error":{"message":"limit"}`) +
		begins(3, "t2", "Second") + says(4) + count(4, 1) + event(5, "task_complete", "")
	ingesttest.Expect(t, ingesttest.Text(t, log).Snapshot, `
turn [turn] "First" 1s failed:api_error
turn [turn] "Second" 2s
  chat gpt-5 [chat] 1s 100>10 stop
`)
}
