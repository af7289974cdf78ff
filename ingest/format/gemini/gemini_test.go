package gemini_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

const header = `{"sessionId":"s1","projectHash":"0123456789abcdef","kind":"main"}`

func message(second int, kind, members string) string {
	return fmt.Sprintf(`{"id":"m%d","timestamp":"2026-10-05T14:00:%02dZ","type":%q,%s}`, second, second, kind, members)
}

func prompt(second int, text string) string {
	return message(second, "user", fmt.Sprintf(`"content":[{"text":%q}]`, text))
}

func reply(second int, tools ...string) string {
	return message(second, "gemini", `"content":"Done.","thoughts":[{"subject":"Plan","description":"Look first."}],"model":"gemini-2.5-pro",`+
		`"tokens":{"input":100,"output":10,"cached":40,"thoughts":5,"tool":7,"total":122},"toolCalls":[`+strings.Join(tools, ",")+`]`)
}

func tool(second int, name, status, response, more string) string {
	return fmt.Sprintf(`{"id":"t%d","name":%q,"args":{"command":"make"},"status":%q,"timestamp":"2026-10-05T14:00:%02dZ",`+
		`"result":[{"functionResponse":{"response":{%s}}}]%s}`, second, name, status, second, response, more)
}

func lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

var (
	acted = reply(3, tool(4, "run_shell_command", "success", `"output":"Output: no\nExit Code: 2"`, ""),
		tool(6, "read_file", "error", `"error":"Not found"`, ""), tool(7, "glob", "cancelled", `"error":"Cancelled"`, ""))
	chat = lines(header, `{"$set":{"messages":[`+prompt(0, "<session_context>")+`]}}`, prompt(1, "Build"), reply(3), `{"$set":{"lastUpdated":"now"}}`, acted,
		message(8, "user", `"content":[{"functionResponse":{}}]`), message(8, "info", `"content":"Update available"`), reply(9))
)

const outline = `
turn [turn] "Build" 8s
  chat gemini-2.5-pro [chat] 2s 107>15 tool_call
  run_shell_command [tool] "make" 1s failed:exit_2
  read_file [tool] "make" 2s failed:tool_error
  glob [tool] "make" 1s other
  chat gemini-2.5-pro [chat] 2s 107>15
`

func TestChat(t *testing.T) {
	snapshot := ingesttest.Live(t, chat)
	ingesttest.Expect(t, snapshot, outline)
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "chat gemini-2.5-pro"), reader.OutputKey, "Look first.", "Done.")
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "read_file"), reader.ErrorKey, "Not found")
	ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "run_shell_command"), reader.ResultKey, "Output: no")
}

func TestDocumentAndItsCopyAsLines(t *testing.T) {
	document := func(messages ...string) string {
		return "{\n\"sessionId\": \"s1\", \"projectHash\": \"0\",\n\"messages\": [\n" + strings.Join(messages, ",\n") + "\n]}"
	}
	early, whole := document(prompt(1, "Build"), reply(3)), document(prompt(1, "Build"), acted, reply(9))
	for _, files := range [][]string{{whole}, {early, whole}, {whole, early}, {early, chat}, {chat, whole}} {
		ingesttest.Expect(t, ingesttest.Text(t, files...).Snapshot, outline)
	}
}

func TestRewindAndCompactionKeepPaidCalls(t *testing.T) {
	kept := message(21, "gemini", `"content":"Done.","toolCalls":[`+tool(21, "read_file", "error", "", "")+`]`)
	ingesttest.Expect(t, ingesttest.Live(t, chat+lines(prompt(10, "Wrong"), reply(11), `{"$rewindTo":"m10"}`,
		`{"$set":{"messages":[`+prompt(1, "Build")+","+acted+`]}}`,
		`{"$set":{"messages":[`+prompt(19, "<state_snapshot>")+","+prompt(20, "Build")+","+kept+`]}}`,
		prompt(25, "/stats"), prompt(30, "Right"), message(31, "error", `"content":"Quota exceeded"`))), outline+`turn [turn] "Wrong" 1s
  chat gemini-2.5-pro [chat] 1s 107>15
turn [turn] "Right" 1s
  chat [chat] 1s 0>0 failed:api_error
`)
}

func TestSubAgentAndProject(t *testing.T) {
	chats := filepath.Join(t.TempDir(), "shop", "chats")
	for name, text := range map[string]string{
		"session-1.jsonl": lines(header, prompt(1, "Ask"), reply(2, tool(6, "investigator", "success", "", `,"agentId":"a1"`))),
		"s1/a1.jsonl":     lines(`{"sessionId":"other","projectHash":"0","kind":"subagent"}`, prompt(3, "Look"), reply(5)),
		"../logs.json":    `[{"sessionId":"s1","messageId":0,"type":"user","message":"Ask","timestamp":"2026-10-05T14:00:01Z"}]`,
	} {
		path := filepath.Join(chats, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	snapshot := ingesttest.Paths(t, filepath.Dir(chats)).Snapshot
	ingesttest.Expect(t, snapshot, `
turn [turn] "Ask" 5s
  chat gemini-2.5-pro [chat] 1s 107>15 tool_call
  investigator [tool] "make" 4s
    investigator [agent] "Look" 2s
      chat gemini-2.5-pro [chat] 2s 107>15
`)
	if call := snapshot.Trace(0).Span(4); call.Session() != "s1" || call.Project() != "shop" {
		t.Errorf("the sub-agent's call is in session %q of %q", call.Session(), call.Project())
	}
}

func BenchmarkChat(b *testing.B) {
	long := strings.Replace(chat, "Output: no", strings.Repeat(`return \"cart\"\n`, 200), 1)
	ingesttest.Throughput(b, func(i int) string { return strings.ReplaceAll(long, `"id":"m`, fmt.Sprintf(`"id":"%d-`, i)) })
}
