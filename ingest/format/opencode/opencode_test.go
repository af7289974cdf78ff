package opencode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

func at(second int) int64 { return 1791208800000 + int64(second)*1000 }

// message is a message of version 1, without the ids that a store keeps in columns.
type message struct {
	id, data string
	parts    []string
}

type session struct {
	id, parent, version string
	created             int
	messages            []message
}

const tokens = `"cost":0,"tokens":{"input":10,"output":20,"reasoning":5,"cache":{"read":80,"write":10}}`

func prompt(id string, second int, text string) message {
	return message{id, fmt.Sprintf(`"role":"user","agent":"build","time":{"created":%d}`, at(second)),
		[]string{`"type":"text","synthetic":true,"text":"Context"`, fmt.Sprintf(`"type":"text","text":%q`, text)}}
}

func reply(id, parent string, start, end int, outcome string, parts ...string) message {
	return message{id, fmt.Sprintf(`"role":"assistant","parentID":%q,"modelID":"gpt-5","providerID":"openai","time":{"created":%d,"completed":%d},%s,%s`,
		parent, at(start), at(end), tokens, outcome), append(parts, `"type":"step-finish",`+tokens)}
}

func tool(name string, start, end int, state string) string {
	return fmt.Sprintf(`"type":"tool","callID":"call_0","tool":%q,"state":{"input":{"command":"make"},"time":{"start":%d,"end":%d},%s}`, name, at(start), at(end), state)
}

func (m message) partID(i int) string { return fmt.Sprintf("prt_%s_%d", m.id, i) }

func (s session) export() string {
	var messages []string
	for _, m := range s.messages {
		var parts []string
		for i, part := range m.parts {
			parts = append([]string{fmt.Sprintf(`{"id":%q,%s}`, m.partID(i), part)}, parts...) // out of order
		}
		messages = append(messages, fmt.Sprintf(`{"info":{"id":%q,%s},"parts":[%s]}`, m.id, m.data, strings.Join(parts, ",")))
	}
	return fmt.Sprintf("{\n  \"info\": {\"id\":%q,\"parentID\":%q,\"version\":%q,\"directory\":\"/src/shop\",\"time\":{\"created\":%d}},\n  \"messages\": [%s]\n}\n",
		s.id, s.parent, s.version, at(s.created), strings.Join(messages, ","))
}

var (
	parent = session{"ses_p", "", "1.18.0", 0, []message{
		prompt("msg_1", 1, "Build it"),
		reply("msg_2", "msg_1", 1, 9, `"finish":"tool-calls"`,
			tool("bash", 2, 3, `"status":"completed","output":"No rule","metadata":{"exit":2}`),
			tool("task", 3, 9, `"status":"completed","metadata":{"sessionId":"ses_c"}`)),
		reply("msg_5", "msg_1", 9, 12, `"finish":"length"`, `"type":"reasoning","text":"Think."`, `"type":"text","text":"It fails"`),
	}}
	child = session{"ses_c", "ses_p", "1.18.0", 4, []message{prompt("msg_3", 4, "Look"), reply("msg_4", "msg_3", 5, 8, `"finish":"stop"`)}}
	fork  = session{"ses_f", "", "1.18.0", 20, []message{prompt("msg_6", 1, "Build it"), reply("msg_7", "msg_6", 1, 9, `"finish":"stop"`)}}
)

const outline = `
turn [turn] "Build it" 11s
  chat gpt-5 [chat] 2s 100>25 tool_call
  bash [tool] "make" 1s failed:exit_2
  task [tool] "make" 6s
    build [agent] "Look" 4s
      chat gpt-5 [chat] 3s 100>25 stop
  chat gpt-5 [chat] 3s 100>25 length
`

func TestExport(t *testing.T) {
	for _, files := range [][]string{
		{"Exporting session: ses_p" + parent.export(), child.export(), fork.export()},
		{fork.export(), child.export(), parent.export(), parent.export(), child.export()},
	} {
		snapshot := ingesttest.Text(t, files...).Snapshot
		ingesttest.Expect(t, snapshot, outline)
		ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "turn"), reader.InputKey, "Build it")
		ingesttest.ExpectContent(t, ingesttest.Named(t, snapshot, "bash"), reader.ResultKey, "No rule")
		ingesttest.ExpectContent(t, snapshot.Trace(0).Span(6), reader.OutputKey, "Think.", "It fails")
		if call := snapshot.Trace(0).Span(5); call.Session() != "ses_p" || call.Project() != "/src/shop" {
			t.Errorf("the sub-agent's call is in session %q of %q", call.Session(), call.Project())
		}
	}
}

func TestReasoningIsAddedOnlyWhereItIsBeside(t *testing.T) {
	for _, c := range []struct {
		version, total string
		want           int64
	}{{"1.3.15", "", 20}, {"1.3.16", "", 25}, {"1.14.0", "", 25}, {"1.3.0", `"total":125,`, 25}, {"1.14.0", `"total":120,`, 20}} {
		s := child
		s.version = c.version
		text := strings.ReplaceAll(s.export(), `"tokens":{`, `"tokens":{`+c.total)
		if got := ingesttest.Text(t, text).Snapshot.Totals().Output; got != c.want {
			t.Errorf("%s with %s: output = %d, want %d", c.version, c.total, got, c.want)
		}
	}
}

func TestOutcomes(t *testing.T) {
	s := session{"ses_p", "", "1.18.0", 0, []message{
		prompt("msg_1", 1, "Go"),
		reply("msg_2", "msg_1", 1, 2, `"error":{"name":"APIError","data":{"message":"Overloaded"}}`),
		reply("msg_3", "msg_1", 2, 3, `"error":{"name":"MessageOutputLengthError"}`),
		reply("msg_4", "msg_1", 3, 8, `"error":{"name":"MessageAbortedError"}`,
			tool("invalid", 4, 5, `"status":"completed"`),
			tool("edit", 5, 6, `"status":"error","error":"The user rejected permission to use this specific tool call."`),
			tool("bash", 6, 8, `"status":"error","error":"Tool execution aborted"`)),
		{"msg_5", fmt.Sprintf(`"role":"user","time":{"created":%d}`, at(10)), []string{`"type":"compaction"`}},
		reply("msg_6", "msg_5", 10, 11, `"summary":true,"finish":"stop"`, `"type":"step-finish","reason":"tool-calls",`+tokens),
	}}
	ingesttest.Expect(t, ingesttest.Text(t, strings.ReplaceAll(s.export(), `"step-finish","cost"`, `"step-finish","reason":"stop","cost"`)).Snapshot, `
turn [turn] "Go" 7s
  chat gpt-5 [chat] 1s 100>25 failed:APIError
  chat gpt-5 [chat] 1s 100>25 length
  chat gpt-5 [chat] 3s 100>25 other
  invalid [tool] "make" 1s failed:invalid_call
  edit [tool] "make" 1s failed:denied
  bash [tool] "make" 2s other
turn [turn] "/compact" 1s
  chat gpt-5 [chat] 100>25 tool_call
  chat gpt-5 [chat] 1s 100>25 stop
`)
}

func event(second int, kind, message, part string) string {
	return fmt.Sprintf(`{"type":%q,"timestamp":%d,"sessionID":"ses_p","part":{"messageID":%q,%s}}`+"\n", kind, at(second), message, part)
}

var (
	counted = strings.Replace(tokens, `{`, `{"total":125,`, 1)
	run     = event(1, "step_start", "msg_2", `"type":"step-start"`) +
		event(3, "tool_use", "msg_2", `"id":"prt_msg_2_0",`+parent.messages[1].parts[0]) +
		event(3, "step_finish", "msg_2", `"type":"step-finish","reason":"tool-calls",`+counted) +
		event(9, "step_start", "msg_5", `"type":"step-start"`) + event(10, "text", "msg_5", `"type":"text","text":"It fails"`) +
		event(12, "step_finish", "msg_5", `"type":"step-finish","reason":"length",`+counted)
)

func TestRun(t *testing.T) {
	next := event(20, "step_start", "msg_8", `"type":"step-start"`)
	const first = `
turn [turn] 11s
  chat [chat] 2s 100>25 tool_call
  bash [tool] "make" 1s failed:exit_2
  chat [chat] 3s 100>25 length
`
	ingesttest.Expect(t, ingesttest.Live(t, run+next), first+"turn [turn]\n  chat [chat] 0>0 running\n")
	failure := fmt.Sprintf(`{"type":"error","timestamp":%d,"sessionID":"ses_p","error":{"name":"ProviderAuthError"}}`+"\n", at(21))
	ingesttest.Expect(t, ingesttest.Live(t, run+next+failure), first+"turn [turn] 1s\n  chat [chat] 1s 0>0 failed:ProviderAuthError\n")
}

func TestRunBesideItsExport(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Text(t, run, child.export(), parent.export()).Snapshot, outline)
	ingesttest.Expect(t, ingesttest.Text(t, parent.export(), child.export(), run).Snapshot, outline)
}

func TestStorageFolder(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(folder, name+".json")
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for _, s := range []session{parent, child} {
		for _, m := range s.messages {
			write("message/"+s.id+"/"+m.id, fmt.Sprintf(`{"id":%q,"sessionID":%q,%s}`, m.id, s.id, m.data))
			for i, part := range m.parts {
				write("part/"+m.id+"/"+m.partID(i), fmt.Sprintf(`{"id":%q,"sessionID":%q,"messageID":%q,%s}`, m.partID(i), s.id, m.id, part))
			}
		}
	}
	for _, m := range parent.messages {
		fork := strings.NewReplacer("msg_", "msg_copy").Replace
		write("message/ses_zfork/"+fork(m.id), fork(fmt.Sprintf(`{"id":%q,"sessionID":"ses_zfork",%s}`, m.id, m.data)))
	}
	ingesttest.Expect(t, ingesttest.Paths(t, folder).Snapshot, `
turn [turn] "Build it" 11s
  chat gpt-5 [chat] 8s 100>20 tool_call
  bash [tool] "make" 1s failed:exit_2
  task [tool] "make" 6s
    turn [turn] "Look" 4s
      chat gpt-5 [chat] 3s 100>20 stop
  chat gpt-5 [chat] 3s 100>20 length
`)
}

func BenchmarkRun(b *testing.B) {
	long := strings.Replace(run, "No rule", strings.Repeat(`return \"cart\"\n`, 200), 1)
	ingesttest.Throughput(b, func(i int) string { return strings.ReplaceAll(long, "msg_", fmt.Sprint("msg_", i)) })
}
