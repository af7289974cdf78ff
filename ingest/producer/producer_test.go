package producer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// span is a span in the Python console's envelope, which passes attributes on as they are.
func span(id, parent int, name, attributes string) string {
	return fmt.Sprintf(`{"name":%q,"context":{"trace_id":"t","span_id":"%016x"},"parent_id":"%016x","status":{"status_code":"OK"},"attributes":{%s}}`+"\n",
		name, id, parent, attributes)
}

func TestProducers(t *testing.T) {
	const call = `"gen_ai.operation.name":"chat",`
	for _, c := range []struct{ name, attributes, want, subject string }{
		{"inside the output messages", call + `"gen_ai.output.messages":[{"finish_reason":"length"}]`, "[chat] 0>0 length", ""},
		{"a key outranks the reply", `"output.value":"{\"finish_reason\":\"length\"}","llm.finish_reason":"stop",` + call[:len(call)-1], "[chat] 0>0 stop", ""},
		{"a chain's output is no reply", `"output.value":"{\"finish_reason\":\"length\"}","openinference.span.kind":"CHAIN"`, "[workflow]", ""},
		{"a tool's arguments are no reply", call + `"output.value":"{\"args\":{\"finish_reason\":\"length\"}}"`, "[chat] 0>0", ""},
		{"the Responses API", call + `"output.value":"{\"object\":\"response\",\"status\":\"completed\",\"output\":[{\"type\":\"function_call\"}]}"`, "[chat] 0>0 tool_call", ""},
		{"stop with a function call", call + `"finish_reason":"STOP","gcp.vertex.agent.llm_response":"{\"content\":{\"parts\":[{\"function_call\":{}}]}}"`, "[chat] 0>0 tool_call", ""},
		{"stop with no tool calls", call + `"finish_reason":"stop","output.value":"{\"tool_calls\":[],\"function_call\":null}"`, "[chat] 0>0 stop", ""},
		{"stop with a flattened tool call", `"llm.request.type":"chat","gen_ai.completion.0.finish_reason":"stop","gen_ai.completion.0.tool_calls.0.name":"f"`, "[chat] 0>0 tool_call", ""},
		{"several choices", `"llm.request.type":"chat","gen_ai.completion.0.finish_reason":"stop","gen_ai.completion.1.finish_reason":"length","gen_ai.completion.2.finish_reason":"stop"`, "[chat] 0>0 length", ""},
		{"OpenLLMetry tool", `"traceloop.entity.name":"lookup","traceloop.span.kind":"tool"`, "[tool]", "lookup"},
		{"OpenLLMetry agent", `"traceloop.span.kind":"agent","traceloop.entity.name":"critic"`, "[agent]", "critic"},
		{"ai.toolCall", `"ai.operationId":"ai.toolCall","ai.toolCall.name":"lookup","ai.toolCall.id":"c1"`, "lookup [tool]", "lookup"},
		{"Vercel embedding", `"ai.operationId":"ai.embedMany.doEmbed","ai.usage.tokens":9,"ai.model.id":"small"`, "[embedding] 9>0", "small"},
		{"Vercel 5 with Anthropic", `"ai.request.headers.user-agent":"ai/5.0.1","ai.model.provider":"anthropic.messages","ai.usage.inputTokens":50,"ai.usage.cachedInputTokens":20`, "[chat] 70>0", ""},
		{"Vercel 6 with Anthropic", `"ai.request.headers.user-agent":"ai/6.0.1","ai.model.provider":"anthropic.messages","ai.usage.inputTokens":50,"ai.usage.cachedInputTokens":20`, "[chat] 50>0", ""},
		{"Logfire {question}", `"logfire.msg":"Logfire my secret","gen_ai.aggregated_usage.input_tokens":5`, `[span] "Logfire my secret"`, ""},
		{"Logfire's log", `"logfire.span_type":"log","logfire.msg":"Logfire's log"`, "[event]", ""},
		{"Logfire's OpenAI", `"request_data":"{\"model\":\"gpt-4o\"}","response_data":"{\"usage\":{\"prompt_tokens\":7,\"completion_tokens\":2}}"`, "[chat] 7>2", "gpt-4o"},
		{"Langfuse", `"langfuse.observation.type":"generation","langfuse.observation.model.name":"m","langfuse.observation.usage_details":"{\"input\":5,\"input_cached_tokens\":3,\"output\":1}"`, "[chat] 8>1", "m"},
		{"MLflow", `"mlflow.spanType":"\"LLM\"","mlflow.llm.model":"\"m\"","mlflow.chat.tokenUsage":"{\"input_tokens\":5}"`, "[chat] 5>0", "m"},
		{"claude_code.llm_request", `"span.type":"llm_request","model":"opus[1m]","input_tokens":50,"cache_read_tokens":20,"cache_creation_tokens":5`, "[chat] 75>0", "opus"},
		{"claude_code.tool", `"span.type":"tool","tool_name":"Read"`, "Read [tool]", "Read"},
		{"claude_code.tool.execution", `"span.type":"tool.execution","tool_name":"Read"`, "[span]", ""},
		{"Monocle call", `"span.type":"inference","entity.1.type":"inference.openai","entity.2.name":"gpt-4o"`, "[chat] 0>0", "gpt-4o"},
		{"Tool.run", `"span.type":"agentic.tool.invocation","entity.1.name":"weather","entity.2.name":"helper"`, "weather [tool]", "weather"},
		{"Anthropic's usage", call + `"usage":{"input_tokens":50,"cache_read_input_tokens":20}`, "[chat] 70>0", ""},
		{"a gateway's usage", call + `"usage":{"prompt_tokens":50,"cache_read_input_tokens":20}`, "[chat] 50>0", ""},
		{"Gemini's usage", call + `"input_tokens":50,"candidates_token_count":9,"reasoning_tokens":4`, "[chat] 50>13", ""},
		{"Gemini's total", `"model":"gemini-2.5-pro","input_tokens":50,"output_tokens":9,"total_tokens":63`, "[chat] 50>13", "gemini-2.5-pro"},
		{"another model's total", `"model":"m","input_tokens":50,"output_tokens":9,"total_tokens":63`, "[chat] 50>9", "m"},
		{"agent_run [critic]", ``, "[agent]", "critic"},
	} {
		snapshot := ingesttest.Text(t, span(1, 0, c.name, c.attributes)).Snapshot
		ingesttest.Expect(t, snapshot, c.name+" "+c.want+"\n")
		if s := snapshot.Trace(0).Span(0); s.Tool()+s.Agent()+s.Model() != c.subject {
			t.Errorf("%s: tool %q, agent %q, model %q", c.name, s.Tool(), s.Agent(), s.Model())
		}
	}
}

func TestLogfirePendingSpanStandsForItsSpan(t *testing.T) {
	timed := func(text, end string) string {
		return strings.Replace(text, "{", `{"start_time":"2026-10-05T14:00:00Z","end_time":"2026-10-05T14:00:0`+end+`Z",`, 1)
	}
	root := span(1, 0, "run", "")
	notice := timed(span(9, 2, "ask", `"logfire.span_type":"pending_span","logfire.pending_parent_id":"0000000000000001"`), "0")
	finished := timed(span(2, 1, "ask", `"gen_ai.usage.input_tokens":5`), "2")
	ingesttest.Expect(t, ingesttest.Text(t, root+notice).Snapshot, "run [span]\n  ask [span] running\n")
	for _, text := range []string{root + notice + finished, finished + notice + root} {
		ingesttest.Expect(t, ingesttest.Text(t, text).Snapshot, "run [span]\n  ask [chat] 2s 5>0\n")
	}
}

func TestMessageEventsAreContent(t *testing.T) {
	snapshot := ingesttest.Text(t, strings.Replace(span(1, 0, "chat gpt-4o", `"input_tokens":5`), "{", `{"events":[
		{"name":"gen_ai.user.message","attributes":{"content":"Hi"}},
		{"name":"gen_ai.choice","attributes":{"finish_reason":"length","message":"Hello"}},
		{"name":"gen_ai.choice","attributes":{"finish_reason":"stop","message":{"content":"Hey"}}}],`, 1)).Snapshot
	ingesttest.Expect(t, snapshot, "chat gpt-4o [chat] 5>0 length\n")
	ingesttest.ExpectDetails(t, snapshot.Trace(0).Span(0), "gen_ai.user.message: gen_ai.user.message.content=Hi (hidden)",
		"gen_ai.choice: gen_ai.choice.message=Hello (hidden)", `gen_ai.choice: gen_ai.choice.message={"content":"Hey"} (hidden)`)
}
