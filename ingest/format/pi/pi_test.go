package pi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

func header(second int, id, more string) string {
	return fmt.Sprintf(`{"type":"session","id":%q,"timestamp":"2026-10-05T14:00:%02dZ","cwd":"/src/shop"%s}`+"\n", id, second, more)
}

func entry(second int, kind, members string) string {
	return fmt.Sprintf(`{"type":%q,"id":"e%d","parentId":null,"timestamp":"2026-10-05T14:00:%02[2]dZ",%s}`+"\n", kind, second, members)
}

func message(second int, role, members string) string {
	return entry(second, "message", fmt.Sprintf(`"message":{"role":%q,%s}`, role, members))
}

func prompt(second int, text string) string {
	return message(second, "user", fmt.Sprintf(`"content":[{"type":"text","text":%q}]`, text))
}

const usage = `"usage":{"input":3,"output":10,"cacheRead":90,"cacheWrite":7,"totalTokens":110,"cost":{"total":0.5}}`

func reply(second int, reason string, tools ...string) string {
	content := `{"type":"thinking","thinking":"Look first."},{"type":"text","text":"Done."}`
	for _, id := range tools {
		content += fmt.Sprintf(`,{"type":"toolCall","id":%q,"name":"bash","arguments":{"command":"make"}}`, id)
	}
	return message(second, "assistant", fmt.Sprintf(`"model":"gpt-5","stopReason":%q,"content":[%s],%s`, reason, content, usage))
}

func result(second int, id, text string, failed bool) string {
	return message(second, "toolResult", fmt.Sprintf(`"toolCallId":%q,"isError":%t,"content":[{"type":"text","text":%q}]`, id, failed, text))
}

func TestTurnsToolsAndOutcomes(t *testing.T) {
	snapshot := ingesttest.Text(t, header(0, "s", "")+prompt(1, "Build")+reply(2, "toolUse", "a", "b", "c", "d")+
		result(3, "a", "built", false)+result(4, "b", "no\n\nCommand exited with code 2", true)+
		result(5, "c", "Command aborted", true)+result(6, "d", "ENOENT", true)+reply(7, "length")+
		prompt(8, "Again")+reply(9, "error", "e")+reply(10, "aborted", "f")+entry(11, "session_info", `"name":"Mend the build"`)).Snapshot
	ingesttest.Expect(t, snapshot, `
turn [turn] "Build" 6s
  chat gpt-5 [chat] 1s 100>10 tool_call
  bash [tool] "make" 1s
  bash [tool] "make" 2s failed:exit_2
  bash [tool] "make" 3s other
  bash [tool] "make" 4s failed:tool_error
  chat gpt-5 [chat] 1s 100>10 length
turn [turn] "Again" 2s
  chat gpt-5 [chat] 1s 100>10 failed:api_error
  chat gpt-5 [chat] 1s 100>10 other
`)
	ingesttest.ExpectDoubt(t, "a whole log", snapshot, "")
	call := ingesttest.Named(t, snapshot, "chat gpt-5")
	ingesttest.ExpectContent(t, call, reader.OutputKey, "Look first.", "Done.")
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "bash"), reader.ResultKey, "built")
	if got := fmt.Sprint(call.Cost(), call.Service(), call.Project(), snapshot.SessionTitle(call.Scope().Session)); got != "0.5pi/src/shopMend the build" {
		t.Errorf("cost, service, project and title are %q", got)
	}
}

func TestUsageOutsideRepliesCounts(t *testing.T) {
	start := header(0, "s", "") + prompt(1, "Build") + reply(2, "stop")
	snapshot := ingesttest.Text(t, start+entry(3, "compaction", `"summary":"So far","tokensBefore":9,`+usage)+
		entry(4, "usage", `"kind":"cache_warm","model":"gpt-4o",`+usage)).Snapshot
	ingesttest.Expect(t, snapshot, `
turn [turn] "Build" 3s
  chat gpt-5 [chat] 1s 100>10 stop
  chat gpt-5 [chat] 100>10
  compaction [event]
  chat gpt-4o [chat] 100>10
`)
	ingesttest.ExpectDoubt(t, "a summary with usage", snapshot, "")
	ingesttest.ExpectDoubt(t, "one without", ingesttest.Text(t, start+entry(3, "branch_summary", `"summary":"So far"`)).Snapshot, "did not log")
}

func TestAForksCopiesCountOnceForItsParent(t *testing.T) {
	history := prompt(1, "Build") + reply(2, "stop")
	parent := header(0, "parent", "") + history
	fork := header(5, "fork", `,"parentSession":"/p/2026_parent.jsonl"`) + history + prompt(6, "Test") + reply(7, "stop")
	forkOfFork := header(9, "last", `,"parentSession":"/p/2026_fork.jsonl"`) + history
	for name, logs := range map[string][]string{"in order": {parent, fork, forkOfFork}, "the fork first": {fork, parent}, "the fork alone": {fork}} {
		var sessions []string
		for _, trace := range ingesttest.Text(t, logs...).Snapshot.ByTime() {
			for span := range trace.Spans() {
				sessions = append(sessions, span.Session())
			}
		}
		if got := strings.Join(sessions, " "); got != "parent parent fork fork" {
			t.Errorf("%s: the spans are of %s", name, got)
		}
	}
}

func TestSessionsMayShareTheIDsOfEntries(t *testing.T) {
	one := header(0, "a", "") + prompt(1, "Build") + reply(2, "stop")
	if totals := ingesttest.Text(t, one, strings.ReplaceAll(one, "10-05", "10-06")).Snapshot.Totals(); totals.Traces != 2 || totals.Calls != 2 {
		t.Errorf("totals = %+v", totals)
	}
}

func TestALogWithoutTheHeaderIsInDoubt(t *testing.T) {
	ingesttest.ExpectDoubt(t, "no header", ingesttest.Text(t, prompt(1, "Build")+reply(2, "stop")).Snapshot, "another agent's")
}
