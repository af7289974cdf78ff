package codex_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

func TestAScriptShowsItsPatchesAndMCPCalls(t *testing.T) {
	const script = `text(await tools.apply_patch("*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: b c.txt\n*** End Patch"));`
	snapshot := ingesttest.Text(t, meta(0, "s", "")+begins(1, "t", "Mend")+
		item(2, "custom_tool_call", fmt.Sprintf(`"name":"exec","call_id":"c1","input":%q`, script))+
		event(3, "item_completed", `,"item":{"type":"FileChange","id":"e1","status":"completed","changes":{"b c.txt":{},"a.txt":{}}}`)+
		event(4, "patch_apply_end", `,"call_id":"e2","success":false,"changes":{"d.txt":{}}`)+
		event(5, "item_completed", `,"item":{"type":"McpToolCall","id":"e3","server":"shop","tool":"lookup","result":{"content":[{"type":"text","text":"found"}]}}`)+
		output(6, "Script completed")+count(6, 1)+done(6)).Snapshot
	ingesttest.Expect(t, snapshot, `
turn [turn] "Mend" 5s
  chat gpt-5 [chat] 1s 100>10 tool_call
  exec [tool] "a.txt b c.txt" 4s
    apply_patch [tool] "a.txt b c.txt"
    apply_patch [tool] "d.txt" failed:tool_error
    lookup [tool] "shop"
`)
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "lookup"), reader.ResultKey, "found")
}

func TestAnIncompleteReplyIsNoErrorOfItsTurn(t *testing.T) {
	ends := func(reason string) string {
		return event(5, "task_complete", `,"error":{"message":"stream disconnected before completion: Incomplete response returned, reason: `+reason+`"}`)
	}
	const turn = `turn [turn] "Write" 4s`
	for log, want := range map[string]string{
		says(2) + count(2, 1) + ends("max_output_tokens"): turn + "\n  chat gpt-5 [chat] 1s 100>10 length\n",
		says(2) + count(2, 1) + ends("content_filter"):    turn + "\n  chat gpt-5 [chat] 1s 100>10 filtered\n",
		says(2) + count(2, 1) + ends("unknown"):           turn + " failed:api_error\n  chat gpt-5 [chat] 1s 100>10 stop\n",
		ends("max_output_tokens"):                         turn + "\n  chat gpt-5 [chat] 4s 0>0 length\n",
		calls(2, "ls", "{}") + count(2, 1) + output(3, "ok") + ends("max_output_tokens"): turn +
			"\n  chat gpt-5 [chat] 1s 100>10 tool_call\n  ls [tool] 1s\n  chat gpt-5 [chat] 2s 0>0 length\n",
	} {
		ingesttest.Expect(t, ingesttest.Text(t, meta(0, "s", "")+begins(1, "t", "Write")+log).Snapshot, want)
	}
}

func TestASessionHasItsLastNameInTheIndex(t *testing.T) {
	home := t.TempDir()
	sessions := filepath.Join(home, "sessions", "2026")
	index := `{"id":"s","thread_name":"First"}` + "\nbroken\n" + `{"id":"s","thread_name":"Last"}` + "\n" + `{"id":"z","thread_name":"Other"}`
	if os.MkdirAll(sessions, 0o700) != nil || os.WriteFile(filepath.Join(home, "session_index.jsonl"), []byte(index), 0o600) != nil ||
		os.WriteFile(filepath.Join(sessions, "rollout.jsonl"), []byte(meta(0, "s", "")+begins(1, "t", "Write")), 0o600) != nil {
		t.Fatal("cannot write the store")
	}
	snapshot := ingesttest.Paths(t, sessions).Snapshot
	if got := snapshot.SessionTitle(snapshot.Trace(0).Scope().Session); got != "Last" {
		t.Errorf("the title is %q", got)
	}
}
