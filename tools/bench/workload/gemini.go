package workload

import (
	"fmt"
	"iter"
)

// geminiCLI is a folder of chats. A message is written again once its tool has run.
func geminiCLI(o *output, traces iter.Seq[trace]) {
	begin := func(session string, first *span) {
		o.begin("shop", "chats", "session-"+session+".jsonl")
		o.line(`{"sessionId":"%s","projectHash":"743e799446f383a8","startTime":"%s","kind":"main"}`, session, timestamp(first.start))
	}
	for _, t := range sessions(traces, begin) {
		root := t.root()
		o.line(`{"id":"%s","timestamp":"%s","type":"user","content":[{"text":"%s"}]}`, uuid(root.id), timestamp(root.start), root.prompt)
		for call, tool := range t.steps() {
			message := fmt.Sprintf(`"id":"%s","timestamp":"%s","type":"gemini","content":"%s","thoughts":[],"tokens":{"input":%d,"output":%d,"cached":%d,"thoughts":0,"tool":0,"total":%d},"model":"gemini-2.5-pro"`,
				uuid(call.id), timestamp(call.end), call.reply, call.in, call.out, call.cached, call.in+call.out)
			o.line(`{%s}`, message)
			o.line(`{"$set":{"lastUpdated":"%s"}}`, timestamp(call.end))
			o.line(`{%s,"toolCalls":[{"id":"%[2]s_%s","name":"%[2]s","args":%[4]s,"result":[{"functionResponse":{"name":"%[2]s","response":{"%[5]s":"%s"}}}],"status":"%s","timestamp":"%s"}]}`,
				message, tool.tool, tool.id, tool.arguments(), tool.okOrFailed("output", "error"), tool.reply, tool.okOrFailed("success", "error"), timestamp(tool.end))
		}
	}
}
