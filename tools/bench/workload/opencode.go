package workload

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// entry is one of OpenCode's messages or parts. Its data is JSON members, without the ids.
type entry struct {
	id, data string
	at       time.Time
	parts    []entry
}

func (e *entry) json() string { return `{"id":"` + e.id + `",` + e.data + `}` }

func openCodeMessages(t trace) []entry {
	root := t.root()
	all := []entry{openCodeMessage(root, root.start, fmt.Sprintf(`"role":"user","time":{"created":%d},"agent":"build"`, root.start.UnixMilli()),
		`"type":"text","text":"`+root.prompt+`"`)}
	for call, tool := range t.steps() {
		spent := fmt.Sprintf(`"cost":0,"tokens":{"total":%d,"input":%d,"output":%d,"reasoning":0,"cache":{"read":%d,"write":0}}`,
			call.in+call.out, call.in-call.cached, call.out, call.cached)
		finish := call.finish("stop", "tool-calls", "length")
		all = append(all, openCodeMessage(call, call.start.Add(time.Millisecond),
			fmt.Sprintf(`"role":"assistant","time":{"created":%d,"completed":%d},"parentID":"msg_%s","modelID":"%s","providerID":"anthropic","agent":"build","path":{"cwd":"/src/shop"},%s,"finish":"%s"`,
				call.start.UnixMilli(), tool.end.UnixMilli(), root.id, call.model, spent, finish),
			`"type":"step-start","snapshot":"`+call.trace+`"`,
			fmt.Sprintf(`"type":"text","text":"%s","time":{"start":%d,"end":%d}`, call.reply, call.start.UnixMilli(), call.end.UnixMilli()),
			fmt.Sprintf(`"type":"tool","callID":"toolu_%s","tool":"%s","state":{"status":"%s","input":%s,"%s":"%s","title":"main.go","metadata":{},"time":{"start":%d,"end":%d}}`,
				tool.id, tool.tool, tool.okOrFailed("completed", "error"), tool.arguments(), tool.okOrFailed("output", "error"), tool.reply, tool.start.UnixMilli(), tool.end.UnixMilli()),
			`"type":"step-finish","reason":"`+finish+`",`+spent))
	}
	return all
}

func openCodeMessage(s *span, at time.Time, data string, parts ...string) entry {
	message := entry{id: "msg_" + s.id, data: data, at: at}
	for i, part := range parts {
		message.parts = append(message.parts, entry{id: fmt.Sprint("prt_", s.id, i), data: part})
	}
	return message
}

// openCodeExports is a folder with the pretty-printed export of each session.
func openCodeExports(o *output, traces iter.Seq[trace]) {
	var before string
	end := func() {
		if before != "" {
			o.line("\n  ]\n}")
		}
	}
	begin := func(session string, first *span) {
		end()
		o.begin(session + ".json")
		before = fmt.Sprintf("{\n"+`  "info": {"id": "ses_%s", "directory": "/src/shop", "version": "1.4.0", "time": {"created": %d}},`+"\n"+`  "messages": [`, session, first.start.UnixMilli())
	}
	for _, t := range sessions(traces, begin) {
		for _, message := range openCodeMessages(t) {
			o.line("%s", before)
			o.indented("    ", "  ", `{"info":`+message.json()+`,"parts":[`+joined(message.parts, (*entry).json)+`]}`)
			before = ","
		}
	}
	end()
}

// openCodeRun is the output of many runs of opencode run --format json.
func openCodeRun(o *output, traces iter.Seq[trace]) {
	for t := range traces {
		for _, message := range openCodeMessages(t)[1:] {
			for i, event := range []string{"step_start", "text", "tool_use", "step_finish"} {
				o.line(`{"type":"%s","timestamp":%d,"sessionID":"ses_%s","part":{"id":"%s","sessionID":"ses_%[3]s","messageID":"%[5]s",%s}}`,
					event, message.at.UnixMilli()+int64(i), t.root().trace, message.parts[i].id, message.id, message.parts[i].data)
			}
		}
	}
}

const openCodeSchema = `PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
CREATE TABLE session (id text PRIMARY KEY, directory text, version text, time_created integer);
CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);
CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
CREATE INDEX part_message_id_id_idx ON part (message_id, id);
CREATE INDEX part_session_idx ON part (session_id);
BEGIN`

// openCodeStore is OpenCode's SQLite database, with the columns that are read and all its indexes on them.
func openCodeStore(o *output, traces iter.Seq[trace]) {
	conn, err := sqlite3.Open(o.root)
	o.keepError(err)
	if err != nil {
		return
	}
	o.keepError(conn.Exec(openCodeSchema))
	// No generated text has an apostrophe.
	insert := func(values string, args ...any) {
		o.keepError(conn.Exec("INSERT INTO " + fmt.Sprintf(values, args...)))
	}
	begin := func(session string, first *span) {
		insert(`session VALUES ('ses_%s', '/src/shop', '1.4.0', %d)`, session, first.start.UnixMilli())
	}
	for session, t := range sessions(traces, begin) {
		for _, m := range openCodeMessages(t) {
			insert(`message VALUES ('%s', 'ses_%s', %d, %[3]d, '{%s}')`, m.id, session, m.at.UnixMilli(), m.data)
			for _, part := range m.parts {
				insert(`part VALUES ('%s', '%s', 'ses_%s', %d, %[4]d, '{%s}')`, part.id, m.id, session, m.at.UnixMilli(), part.data)
			}
		}
	}
	o.keepError(errors.Join(conn.Exec("COMMIT"), conn.Close()))
	info, err := os.Stat(o.root)
	o.keepError(err)
	if err == nil {
		o.bytes = info.Size()
	}
}
