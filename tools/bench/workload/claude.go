package workload

import (
	"fmt"
	"iter"
	"time"
)

// claudeTurn gives line the type and message of each line of a turn. As in Claude
// Code, a call has a line for each block of its reply, and its usage is on all of them.
func claudeTurn(t trace, line func(kind, id string, at time.Time, message string)) {
	root := t.root()
	line("user", root.id, root.start, `"message":{"role":"user","content":"`+root.prompt+`"}`)
	for call, tool := range t.steps() {
		for i, block := range []string{
			`{"type":"text","text":"` + call.reply + `"}`,
			`{"type":"tool_use","id":"toolu_` + tool.id + `","name":"` + tool.tool + `","input":` + tool.arguments() + `}`,
		} {
			line("assistant", fmt.Sprint(i)+call.id, call.end, `"message":`+anthropicMessage(call, block)+`,"requestId":"req_`+call.id+`"`)
		}
		line("user", tool.id, tool.end, fmt.Sprintf(`"message":{"role":"user","content":[{"tool_use_id":"toolu_%s","type":"tool_result","content":"%s","is_error":%t}]}`,
			tool.id, tool.reply, tool.failed))
	}
}

// claudeSessions is Claude Code's own folder.
func claudeSessions(o *output, traces iter.Seq[trace]) {
	var parent string
	begin := func(session string, _ *span) {
		o.begin("projects", "-src-shop", session+".jsonl")
		parent = "null"
	}
	for session, t := range sessions(traces, begin) {
		claudeTurn(t, func(kind, id string, at time.Time, message string) {
			o.line(`{"parentUuid":%s,"isSidechain":false,"userType":"external","cwd":"/src/shop","sessionId":"%s","version":"2.0.50","type":"%s",%s,"uuid":"%s","timestamp":"%s"}`,
				parent, session, kind, message, uuid(id), timestamp(at))
			parent = `"` + uuid(id) + `"`
		})
	}
}

// claudeStream is the output of many runs of claude -p.
func claudeStream(o *output, traces iter.Seq[trace]) {
	for t := range traces {
		root := t.root()
		session := uuid(root.trace)
		o.line(`{"type":"system","subtype":"init","cwd":"/src/shop","session_id":"%s","tools":["Read","Bash"]}`, session)
		claudeTurn(t, func(kind, id string, _ time.Time, message string) {
			o.line(`{"type":"%s",%s,"parent_tool_use_id":null,"session_id":"%s","uuid":"%s"}`, kind, message, session, uuid(id))
		})
		var sum span
		for call := range t.steps() {
			sum.addTokens(call)
		}
		o.line(`{"type":"result","subtype":"success","is_error":false,"duration_ms":%d,"result":"%s","session_id":"%s","usage":%s}`,
			root.duration().Milliseconds(), root.reply, session, anthropicUsage(&sum))
	}
}
