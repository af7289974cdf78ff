package workload

import (
	"fmt"
	"iter"
)

const (
	service = "support-agent"
	// batchSpans is about how many spans an SDK sends in one request.
	batchSpans = 116

	otlpHead = `{"resourceSpans":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"` + service +
		`"}}]},"scopeSpans":[{"scope":{"name":"agent"},"spans":[`
	otlpTail = "]}]}]}"
)

func otlpAttribute(a *attribute) string {
	head := `{"key":"` + a.key + `","value":`
	switch a.form {
	case number:
		return head + `{"intValue":"` + a.text + `"}}`
	case list:
		return head + `{"arrayValue":{"values":[{"stringValue":"` + a.text + `"}]}}}`
	default:
		return head + `{"stringValue":"` + a.text + `"}}`
	}
}

func otlpSpan(s *span) string {
	return fmt.Sprintf(`{"traceId":"%s","spanId":"%s","parentSpanId":"%s","name":"%s","kind":1,"startTimeUnixNano":"%d","endTimeUnixNano":"%d","attributes":[%s],"status":{%s}}`,
		s.trace, s.id, s.parent, s.name, s.start.UnixNano(), s.end.UnixNano(), joined(s.attributes(), otlpAttribute),
		s.okOrFailed("", `"code":2,"message":"`+FailureMessage+`"`))
}

func otlpRequest(o *output, spans []span) {
	o.line("%s%s%s", otlpHead, joined(spans, otlpSpan), otlpTail)
}

// otlpLines is what the Collector's file exporter writes.
func otlpLines(o *output, traces iter.Seq[trace]) {
	for batch := range batches(traces, batchSpans) {
		otlpRequest(o, batch)
	}
}

// otlpFiles gives each trace a file.
func otlpFiles(o *output, traces iter.Seq[trace]) {
	for t := range traces {
		id := t.root().trace
		o.begin(id[:2], id+".json")
		otlpRequest(o, t)
	}
}

// otlpDocument is a single request, pretty-printed.
func otlpDocument(o *output, traces iter.Seq[trace]) {
	before := otlpHead
	for s := range spansOf(traces) {
		o.line("%s", before)
		o.indented("            ", "  ", otlpSpan(s))
		before = ","
	}
	o.line("\n%s", otlpTail)
}

// otlpLogs is Claude Code's telemetry, in which log events stand for calls and tools.
func otlpLogs(o *output, traces iter.Seq[trace]) {
	for session, t := range sessions(traces, func(string, *span) {}) {
		event := func(name string, s *span, own ...attribute) string {
			own = append(own, attribute{key: "event.name", text: name}, attribute{key: "session.id", text: session},
				attribute{key: "prompt.id", text: uuid(s.trace)}, attribute{key: "terminal.type", text: "tmux"},
				count("duration_ms", int(s.duration().Milliseconds())))
			return fmt.Sprintf(`{"timeUnixNano":"%d","body":{"stringValue":"claude_code.%s"},"attributes":[%s]}`,
				s.end.UnixNano(), name, joined(own, otlpAttribute))
		}
		asked := *t.root()
		asked.end = asked.start
		o.printf(`{"resourceLogs":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"claude-code"}}]},"scopeLogs":[{"scope":{"name":"com.anthropic.claude_code.events"},"logRecords":[%s`,
			event("user_prompt", &asked, attribute{key: "prompt", text: asked.prompt}))
		for call, tool := range t.steps() {
			o.printf(",%s,%s",
				event("api_request", call, attribute{key: "model", text: call.model}, attribute{key: "request_id", text: "req_" + call.id},
					count("input_tokens", call.in-call.cached), count("cache_read_tokens", call.cached), count("output_tokens", call.out)),
				event("tool_result", tool, attribute{key: "tool_name", text: tool.tool}, attribute{key: "tool_use_id", text: "toolu_" + tool.id},
					attribute{key: "success", text: tool.okOrFailed("true", "false")}))
		}
		o.line(otlpTail)
	}
}
