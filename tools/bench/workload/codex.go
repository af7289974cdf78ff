package workload

import (
	"fmt"
	"iter"
	"time"
)

// codex is a folder of the Codex CLI's rollouts.
func codex(o *output, traces iter.Seq[trace]) {
	line := func(at time.Time, kind, payload string, args ...any) {
		o.line(`{"timestamp":"%s","type":"%s","payload":{%s}}`, timestamp(at), kind, fmt.Sprintf(payload, args...))
	}
	var sum span
	begin := func(session string, first *span) {
		o.begin("sessions", "rollout-"+session+".jsonl")
		line(first.start, "session_meta", `"id":"%s","timestamp":"%s","cwd":"/src/shop","cli_version":"0.130.0","source":"cli","model_provider":"openai"`, session, timestamp(first.start))
		sum = span{}
	}
	for _, t := range sessions(traces, begin) {
		root := t.root()
		line(root.start, "event_msg", `"type":"task_started","turn_id":"turn-%s","model_context_window":258400`, root.trace)
		line(root.start, "turn_context", `"cwd":"/src/shop","approval_policy":"on-request","model":"gpt-5"`)
		line(root.start, "response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"%s"}]`, root.prompt)
		line(root.start, "event_msg", `"type":"user_message","message":"%s","images":[]`, root.prompt)
		for call, tool := range t.steps() {
			sum.addTokens(call)
			line(call.end, "event_msg", `"type":"agent_message","message":"%s"`, call.reply)
			line(call.end, "response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":"%s"}]`, call.reply)
			line(call.end, "response_item", `"type":"function_call","name":"%s","arguments":"%s","call_id":"call_%s"`, tool.tool, escape(tool.arguments()), tool.id)
			line(call.end, "event_msg", `"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s,"model_context_window":258400},"rate_limits":{"primary":{"used_percent":5.0,"window_minutes":300}}`,
				codexUsage(&sum), codexUsage(call))
			line(tool.end, "response_item", `"type":"function_call_output","call_id":"call_%s","output":"Wall time: 0.1 seconds\nProcess exited with code %s\nOutput:\n%s"`,
				tool.id, tool.okOrFailed("0", "1"), tool.reply)
		}
		line(root.end, "event_msg", `"type":"task_complete","last_agent_message":"%s"`, root.reply)
	}
}

func codexUsage(s *span) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":0,"total_tokens":%d}`, s.in, s.cached, s.out, s.in+s.out)
}
