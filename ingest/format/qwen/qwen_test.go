package qwen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

func line(second int, kind, members string) string {
	return fmt.Sprintf(`{"uuid":"%s%d","parentUuid":null,"sessionId":"s","cwd":"/src/shop","timestamp":"2026-10-05T14:00:%02[2]dZ","type":%[1]q,%[3]s}`+"\n", kind, second, members)
}

func prompt(second int, text string) string {
	return line(second, "user", fmt.Sprintf(`"message":{"role":"user","parts":[{"text":%q}]}`, text))
}

// reply has 10 tokens of output, 4 of them thoughts. With an input of 0 it has no counts.
func reply(second, input int, part string) string {
	usage := ""
	if input > 0 {
		usage = fmt.Sprintf(`,"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":10,"thoughtsTokenCount":4,"totalTokenCount":%d}`, input, input+10)
	}
	return line(second, "assistant", `"message":{"role":"model","parts":[`+part+`]}`+usage)
}

func system(second int, subtype, payload string) string {
	return line(second, "system", fmt.Sprintf(`"subtype":%q,"systemPayload":{%s}`, subtype, payload))
}

func telemetry(second int, name, promptID, members string) string {
	return system(second, "ui_telemetry", fmt.Sprintf(`"uiEvent":{"event.name":"qwen-code.%s","prompt_id":%q,"model":"m","duration_ms":1000,%s}`, name, promptID, members))
}

func counted(second, input int, promptID string) string {
	return telemetry(second, "api_response", promptID, fmt.Sprintf(`"input_token_count":%d,"output_token_count":10,"thoughts_token_count":4,"total_token_count":%d`, input, input+10))
}

func calls(id, name string) string {
	return fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":{"subagent_type":"Explore"}}}`, id, name)
}

func result(second int, id, response string) string {
	return line(second, "tool_result", fmt.Sprintf(`"message":{"parts":[{"functionResponse":{"id":%q,"name":"run_shell_command","response":{%s}}}]}`, id, response))
}

const (
	main = "s########0"
	done = `{"text":"Look first.","thought":true},{"text":"Done."}`
)

func TestEachCallCountsOnceWhicheverLinesItHas(t *testing.T) {
	snapshot := ingesttest.Text(t, prompt(0, "Build")+
		counted(1, 100, main)+counted(2, 50, "compress-1")+reply(2, 100, done)+ // both, with another call between them
		counted(3, 200, "9f3a")+reply(3, 0, done)+ // a message without counts
		reply(4, 300, done)+ // no telemetry
		telemetry(5, "api_error", main, `"error_message":"400"`)+
		system(6, "custom_title", `"customTitle":"Mine"`)+system(7, "custom_title", `"customTitle":"Its own","titleSource":"auto"`)).Snapshot
	ingesttest.Expect(t, snapshot, `
turn [turn] "Build" 5s
  chat m [chat] 2s 100>10
  chat m [chat] 1s 50>10
  chat m [chat] 1s 200>10
  chat [chat] 1s 300>10
  chat m [chat] 1s 0>0 failed:api_error
`)
	call := ingesttest.Named(t, snapshot, "chat m")
	ingesttest.ExpectContent(t, call, reader.OutputKey, "Look first.", "Done.")
	if got := call.Service() + " " + snapshot.SessionTitle(call.Scope().Session); got != "qwen-code Mine" {
		t.Errorf("the service and the title are %q", got)
	}
}

func TestTheTotalSaysWhetherThoughtsAreInTheOutput(t *testing.T) {
	beside := strings.Replace(reply(1, 100, done), "110", "114", 1)
	if totals := ingesttest.Text(t, prompt(0, "Build")+beside).Snapshot.Totals(); totals.Output != 14 {
		t.Errorf("totals = %+v", totals)
	}
}

func TestOutcomesOfTools(t *testing.T) {
	asks := strings.Join([]string{calls("a", "sh"), calls("b", "sh"), calls("c", "sh"), calls("d", "sh"), calls("e", "sh")}, ",")
	ingesttest.Expect(t, ingesttest.Text(t, prompt(0, "Build")+reply(1, 100, asks)+
		result(2, "a", `"output":"Output: no\nExit Code: 2"`)+result(3, "b", `"error":"Output: no\nExit Code: 3"`)+result(4, "c", `"error":"Not found"`)+
		result(5, "d", `"error":"[Operation Cancelled] Reason: User did not allow tool call"`)+result(6, "e", `"error":"[Operation Cancelled] Reason: esc"`)).Snapshot, `
turn [turn] "Build" 6s
  chat [chat] 1s 100>10 tool_call
  sh [tool] 1s failed:exit_2
  sh [tool] 2s failed:exit_3
  sh [tool] 3s failed:tool_error
  sh [tool] 4s failed:denied
  sh [tool] 5s other
`)
}

// ownFile is the log of the sub-agent that a tool started. With an input of 0 it has no counts.
func ownFile(tool string, input int) string {
	log := prompt(2, "Look") + reply(3, input, done) + reply(3, 0, calls("c", "ls")) + result(4, "c", `"error":"no"`) + reply(5, input, done)
	return strings.ReplaceAll(log, `{"uuid":"`, `{"agentId":"explore-`+tool+`","agentName":"explore","uuid":"`+tool)
}

func TestASubAgentsTwoReportsMakeOneTree(t *testing.T) {
	for _, id := range []string{"explore-t", "explore-x7"} { // only newer telemetry names it after its tool
		round := "s#" + id + "#0"
		session := prompt(0, "Build") + reply(1, 100, calls("bad", "agent")+","+calls("t", "agent")) + result(1, "bad", `"error":"no"`) +
			counted(3, 20, round) + counted(5, 20, round) + result(6, "t", `"output":"ok"`)
		fork := strings.ReplaceAll(session, `"sessionId":"s"`, `"sessionId":"f","forkedFrom":{"sessionId":"s"}`)
		forkOfFork := strings.ReplaceAll(session, `"sessionId":"s"`, `"sessionId":"g","forkedFrom":{"sessionId":"f"}`)
		own := ownFile("t", 20)
		for name, logs := range map[string][]string{
			"in order": {session, own}, "its file first": {own, session}, "a file without counts": {session, ownFile("t", 0)},
			"each twice": {session, own, session, own}, "forks": {session, own, fork, forkOfFork},
		} {
			snapshot := ingesttest.Text(t, logs...).Snapshot
			if totals := snapshot.Totals(); totals.Traces != 1 || totals.Spans != 8 || totals.Calls != 3 || totals.Input != 140 || totals.Errors != 2 {
				t.Errorf("%s, %s: got\n%s", id, name, ingesttest.Outline(snapshot))
			}
			ingesttest.ExpectDoubt(t, name, snapshot, "")
		}
		if totals := ingesttest.Text(t, session).Snapshot.Totals(); totals.Traces != 1 || totals.Input != 140 {
			t.Errorf("%s, without its file: totals = %+v", id, totals)
		}
	}
}

func TestSubAgentsThatAnswerOutOfOrderCountOnce(t *testing.T) {
	rounds := func(id string, input int) string {
		return strings.ReplaceAll(counted(3, input, "s#"+id+"#0")+counted(5, input, "s#"+id+"#1"), `"uuid":"`, `"uuid":"`+id)
	}
	for _, second := range []int{20, 30} { // the second has the same counts as the first, or others
		session := prompt(0, "Build") + reply(1, 100, calls("a", "agent")+","+calls("b", "agent")) + rounds("explore-y", second) + rounds("explore-x", 20)
		snapshot := ingesttest.Text(t, session, ownFile("a", 20), ownFile("b", second)).Snapshot
		if totals := snapshot.Totals(); totals.Calls != 5 || totals.Input != int64(140+2*second) {
			t.Errorf("got\n%s", ingesttest.Outline(snapshot))
		}
	}
}
