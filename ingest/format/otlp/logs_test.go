package otlp_test

import (
	"testing"

	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/proto"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// event makes a log record, which names a span of the first trace unless that is 0.
func event(span byte, second uint64, name string, body any, attributes ...any) *logs.LogRecord {
	record := &logs.LogRecord{ObservedTimeUnixNano: at(second), Body: value(body), Attributes: append(pairs{"event.name", name}, attributes...).list()}
	if span != 0 {
		record.TraceId, record.SpanId = traceID(1), spanID(span)
	}
	return record
}

const details = "gen_ai.client.inference.operation.details"

func chatLogs() *logs.LogsData {
	return logsOf("shop",
		event(2, 1, "gen_ai.user.message", pairs{"content", "Hi"}),
		event(2, 2, "gen_ai.choice", pairs{"index", 0, "finish_reason", "length", "message", pairs{"content", "Hello"}}),
		event(3, 3, details, nil, "gen_ai.usage.input_tokens", 20, "gen_ai.input.messages", []any{pairs{"role", "user"}}),
		event(4, 4, details, nil, "gen_ai.usage.input_tokens", 30, "gen_ai.response.finish_reasons", []any{"stop"}),
		event(1, 4, "", "budget is low", "input_tokens", 999, "error.type", "none of the span's business"),
		event(0, 4, "", "outside any trace"))
}

func TestLogsFillInTheirSpans(t *testing.T) {
	spans := spansOf("shop", span(1, 0, "handle", 0, 5), span(2, 1, "first", 1, 2, "input_tokens", 10),
		span(3, 1, "second", 2, 3, "input_tokens", 20), span(4, 1, "third", 3, 4))
	inEachEncoding(t, func(t *testing.T, encode func(proto.Message) string) {
		for _, text := range []string{encode(chatLogs()) + encode(spans), encode(spans) + encode(chatLogs())} {
			snapshot := ingesttest.Text(t, text).Snapshot
			ingesttest.Expect(t, snapshot, `
handle [span] 5s
  first [chat] 1s 10>0 length
  second [chat] 1s 20>0
  third [chat] 1s 30>0 stop
`)
			ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "first"), "gen_ai.user.message: gen_ai.user.message.content=Hi (hidden)",
				`gen_ai.choice: gen_ai.choice.message={"content":"Hello"} (hidden)`)
			ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "second"), `gen_ai.input.messages=[{"role":"user"}] (hidden)`)
			ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "handle"), "log: message=budget is low")
		}
	})
}

func TestInferenceEventsWithoutSpansAreCalls(t *testing.T) {
	call := func(second uint64) *logs.LogRecord {
		return event(0, second, details, nil, "gen_ai.conversation.id", "chat-7", "gen_ai.request.model", "gpt-4o", "gen_ai.usage.input_tokens", 20)
	}
	ingesttest.Expect(t, ingesttest.Text(t, asJSON(logsOf("shop", call(1), call(2), call(2)))).Snapshot, `
chat-7 [workflow] 1s
  chat gpt-4o [chat] 20>0
  chat gpt-4o [chat] 20>0
`)
}

func claudeLogs(span byte) *logs.LogsData {
	claude := func(second uint64, name string, attributes ...any) *logs.LogRecord {
		return event(span, second, name, "claude_code."+name, append(attributes, "session.id", "s1", "prompt.id", "p1")...)
	}
	return logsOf("claude-code",
		claude(0, "user_prompt", "prompt", "Fix the\nbuild"),
		claude(2, "api_request", "model", "opus", "input_tokens", "50", "cache_read_tokens", 20, "output_tokens", 4,
			"cost_usd", 0.5, "duration_ms", 2000, "request_id", "req_1"),
		claude(2, "tool_decision", "decision", "accept"),
		claude(3, "tool_result", "tool_name", "Bash", "success", "false", "error", "exit 1", "duration_ms", "1000", "tool_use_id", "toolu_1"),
		claude(5, "api_error", "model", "opus", "error", "overloaded", "duration_ms", 1000))
}

func TestClaudeCodeLogsAlone(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, encode func(proto.Message) string) {
		for _, span := range []byte{0, 1} {
			snapshot := ingesttest.Text(t, encode(claudeLogs(span))+encode(claudeLogs(span))).Snapshot
			ingesttest.Expect(t, snapshot, `
turn [turn] "Fix the build" 5s
  chat opus [chat] 2s 70>4
  Bash [tool] 1s failed
  chat opus [chat] 1s 0>0 failed
`)
			ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "Bash"), "status.message=exit 1", "session.id=s1")
			ingesttest.ExpectDetails(t, ingesttest.Named(t, snapshot, "turn"), "tool_decision: decision=accept")
		}
	})
}

func TestClaudeCodeLogsBesideSpans(t *testing.T) {
	snapshot := ingesttest.Text(t, asJSON(claudeLogs(1)), asJSON(spansOf("claude-code",
		span(1, 0, "claude_code.interaction", 0, 6, "span.type", "interaction"),
		span(2, 1, "claude_code.llm_request", 0, 2, "span.type", "llm_request", "input_tokens", 50, "cache_read_tokens", 20,
			"output_tokens", 4, "gen_ai.response.id", "req_1", "stop_reason", "tool_use"),
		span(3, 1, "claude_code.tool", 2, 3, "span.type", "tool", "tool_name", "Bash", "tool_use_id", "toolu_1"),
		span(4, 3, "claude_code.tool.execution", 2, 3, "span.type", "tool.execution", "tool_use_id", "toolu_1", "success", false),
		span(5, 1, "claude_code.llm_request", 4, 5, "span.type", "llm_request", "model", "opus", "success", false),
	))).Snapshot
	ingesttest.Expect(t, snapshot, `
claude_code.interaction [turn] "Fix the build" 6s
  claude_code.llm_request [chat] 2s 70>4 tool_call
  claude_code.tool Bash [tool] 1s
    claude_code.tool.execution [span] 1s failed
  claude_code.llm_request [chat] 1s 0>0 failed
`)
	if cost := snapshot.Totals().Cost; cost != 0.5 {
		t.Errorf("the log's cost is lost: %v", cost)
	}
}

func TestCodexLogsAreGroupedByPrompt(t *testing.T) {
	codex := func(second uint64, name string, attributes ...any) *logs.LogRecord {
		record := event(0, second, "codex."+name, nil, append(attributes, "conversation.id", "c1", "model", "gpt-5")...)
		record.EventName = "event otel/src/events.rs:12"
		return record
	}
	answer := pairs{"event.kind", "response.completed", "input_token_count", "90", "output_token_count", "8", "cached_token_count", 40, "tool_token_count", "98"}
	ingesttest.Expect(t, ingesttest.Text(t, asProto(logsOf("codex_exec",
		codex(0, "conversation_starts", "provider_name", "OpenAI"),
		codex(0, "user_prompt", "prompt", "[REDACTED]"),
		codex(1, "api_request", "duration_ms", "300"),
		codex(1, "sse_event", "event.kind", "response.completed", "duration_ms", "2"),
		codex(1, "sse_event", answer...),
		codex(3, "tool_result", "tool_name", "shell", "success", "true", "duration_ms", "2000", "call_id", "call_1"),
		codex(5, "user_prompt", "prompt", "Again"),
		codex(6, "sse_event", answer...)))).Snapshot, `
turn [turn] 3s
  chat gpt-5 [chat] 90>8
  shell [tool] 2s
turn [turn] "Again" 1s
  chat gpt-5 [chat] 90>8
`)
}

func geminiLogs(span byte) *logs.LogsData {
	gemini := func(second uint64, name string, attributes ...any) *logs.LogRecord {
		return event(span, second, name, "text", append(attributes, "session.id", "s1", "prompt_id", "s1########0")...)
	}
	return logsOf("gemini-cli",
		gemini(0, "gemini_cli.user_prompt", "prompt", "List files"),
		gemini(2, "gemini_cli.api_response", "model", "gemini-2.5-pro", "input_token_count", 90, "output_token_count", 30,
			"thoughts_token_count", 12, "duration_ms", 2000, "finish_reasons", []any{"MAX_TOKENS"}),
		gemini(2, details, "gen_ai.usage.input_tokens", 90, "gen_ai.usage.output_tokens", 30),
		gemini(3, "gemini_cli.tool_call", "function_name", "ls", "success", true, "duration_ms", 1000))
}

func TestGeminiCallCountsOnceWithItsThoughts(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Text(t, asJSON(geminiLogs(0))).Snapshot, `
turn [turn] "List files" 3s
  chat gemini-2.5-pro [chat] 2s 90>42 length
  ls [tool] 1s
`)
	ingesttest.Expect(t, ingesttest.Text(t, asJSON(geminiLogs(1)), asJSON(spansOf("gemini-cli",
		span(1, 0, "user_prompt", 0, 3, "gen_ai.operation.name", "user_prompt"),
		span(2, 1, "llm_call", 0, 2, "gen_ai.operation.name", "llm_call", "gen_ai.usage.input_tokens", 90, "gen_ai.usage.output_tokens", 30),
		span(3, 1, "tool_call", 2, 3, "gen_ai.operation.name", "tool_call", "gen_ai.tool.name", "ls")))).Snapshot, `
user_prompt [turn] "List files" 3s
  llm_call [chat] 2s 90>42 length
  tool_call [tool] 1s
`)
}

func TestClaudeCodeLogsWithoutTheirPromptAreATurn(t *testing.T) {
	for span := range byte(2) { // outside a trace, and in one
		call := event(span, 2, "api_request", "claude_code.api_request", "prompt.id", "p1", "model", "opus", "input_tokens", 5, "duration_ms", 2000)
		ingesttest.Expect(t, ingesttest.Text(t, asJSON(logsOf("claude-code", call))).Snapshot, "turn [turn] 2s\n  chat opus [chat] 2s 5>0\n")
	}
}
