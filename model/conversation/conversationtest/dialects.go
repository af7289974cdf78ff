package conversationtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Dialects are the ways to write a story as the text of a file. "counts" records no messages.
var Dialects = map[string]func(*Story) string{
	"genai":         (*Story).GenAI,
	"openinference": (*Story).OpenInference,
	"claude":        (*Story).Claude,
	"counts":        (*Story).Counts,
}

type object = map[string]any

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

const (
	callTime = 3 * time.Second
	toolTime = 2 * time.Second
)

// otlp writes a span a line, with the attributes that call and tool give.
func (s *Story) otlp(call, tool func(Step) object) string {
	var out strings.Builder
	write := func(number int, name string, start, end time.Time, attributes object) {
		var pairs []object
		for _, key := range slices.Sorted(maps.Keys(attributes)) {
			value := object{"stringValue": attributes[key]}
			if count, ok := attributes[key].(int); ok {
				value = object{"intValue": strconv.Itoa(count)}
			}
			pairs = append(pairs, object{"key": key, "value": value})
		}
		span := object{
			"traceId": strings.Repeat("5f", 16), "spanId": fmt.Sprintf("%016x", number), "name": name, "attributes": pairs,
			"startTimeUnixNano": strconv.FormatInt(start.UnixNano(), 10), "endTimeUnixNano": strconv.FormatInt(end.UnixNano(), 10),
		}
		if number > 1 {
			span["parentSpanId"] = fmt.Sprintf("%016x", 1)
		}
		fmt.Fprintf(&out, `{"resourceSpans":[{"scopeSpans":[{"spans":[%s]}]}]}`+"\n", encode(span))
	}
	for n, step := range s.Steps {
		answered := step.At.Add(callTime)
		write(2+2*n, "chat "+Model, step.At, answered, call(step))
		if step.Result != nil {
			write(3+2*n, step.Result.Tool, answered, answered.Add(toolTime), tool(step))
		}
	}
	write(1, "investigate", s.Steps[0].At, s.Steps[len(s.Steps)-1].At.Add(callTime), nil)
	return out.String()
}

func genAIUsage(step Step) object {
	return object{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": Model,
		"gen_ai.usage.input_tokens": step.Input(), "gen_ai.usage.output_tokens": step.Reply.Tokens,
		"gen_ai.usage.cache_read.input_tokens": step.Cached, "gen_ai.usage.cache_creation.input_tokens": step.Input() - step.Cached,
	}
}

func genAITool(step Step) object {
	return object{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": step.Result.Tool}
}

// Counts writes OpenTelemetry spans with token counts and no content.
func (s *Story) Counts() string { return s.otlp(genAIUsage, genAITool) }

// GenAI writes spans by OpenTelemetry's conventions.
func (s *Story) GenAI() string {
	call := func(step Step) object {
		attributes := genAIUsage(step)
		attributes["gen_ai.system_instructions"] = encode([]object{{"type": "text", "content": step.Sent[0].Text}})
		attributes["gen_ai.input.messages"] = genAIMessages(step.Sent[1:]...)
		attributes["gen_ai.output.messages"] = genAIMessages(step.Reply)
		return attributes
	}
	return s.otlp(call, func(step Step) object {
		attributes := genAITool(step)
		attributes["gen_ai.tool.call.id"] = step.Result.CallID
		attributes["gen_ai.tool.call.arguments"] = step.Reply.Text
		attributes["gen_ai.tool.call.result"] = step.Result.Text
		return attributes
	})
}

// providerRole is the role under which providers have a message.
func providerRole(m *Message) string {
	return strings.NewReplacer("tool_call", "assistant", "tool_result", "tool").Replace(m.Role)
}

func genAIMessages(messages ...*Message) string {
	var list []object
	for _, m := range messages {
		part := object{"type": "text", "content": m.Text}
		switch m.Role {
		case "tool_call":
			part = object{"type": "tool_call", "id": m.CallID, "name": m.Tool, "arguments": json.RawMessage(m.Text)}
		case "tool_result":
			part = object{"type": "tool_call_response", "id": m.CallID, "response": m.Text}
		}
		list = append(list, object{"role": providerRole(m), "parts": []object{part}})
	}
	return encode(list)
}

// OpenInference writes spans with an attribute for each field of each message.
func (s *Story) OpenInference() string {
	call := func(step Step) object {
		attributes := object{
			"openinference.span.kind": "LLM", "llm.model_name": Model,
			"llm.token_count.prompt": step.Input(), "llm.token_count.completion": step.Reply.Tokens,
			"llm.token_count.prompt_details.cache_read": step.Cached, "llm.token_count.prompt_details.cache_write": step.Input() - step.Cached,
		}
		flatten(attributes, "llm.input_messages", step.Sent...)
		flatten(attributes, "llm.output_messages", step.Reply)
		return attributes
	}
	return s.otlp(call, func(step Step) object {
		return object{"openinference.span.kind": "TOOL", "tool.name": step.Result.Tool, "input.value": step.Reply.Text, "output.value": step.Result.Text}
	})
}

func flatten(attributes object, key string, messages ...*Message) {
	for i, m := range messages {
		prefix := fmt.Sprintf("%s.%d.message.", key, i)
		attributes[prefix+"role"] = providerRole(m)
		if m.Role == "tool_call" {
			attributes[prefix+"tool_calls.0.tool_call.id"] = m.CallID
			attributes[prefix+"tool_calls.0.tool_call.function.name"] = m.Tool
			attributes[prefix+"tool_calls.0.tool_call.function.arguments"] = m.Text
			continue
		}
		attributes[prefix+"content"] = m.Text
		if m.Role == "tool_result" {
			attributes[prefix+"tool_call_id"] = m.CallID
		}
	}
}

// Claude writes a session of Claude Code, which has no system prompt.
func (s *Story) Claude() string {
	var out strings.Builder
	written := 0
	write := func(kind string, at time.Time, members object) {
		line := object{
			"parentUuid": nil, "isSidechain": false, "type": kind, "uuid": "u" + strconv.Itoa(written+1),
			"timestamp": at.Format(time.RFC3339), "cwd": "/src/shop", "sessionId": "5f5f5f5f-0000-4000-8000-000000000001",
		}
		if written > 0 {
			line["parentUuid"] = "u" + strconv.Itoa(written)
		}
		written++
		maps.Copy(line, members)
		out.WriteString(encode(line) + "\n")
	}
	write("user", s.Steps[0].At, object{"message": object{"role": "user", "content": Question}})
	for n, step := range s.Steps {
		if step.Compacted {
			write("system", step.At, object{"subtype": "compact_boundary", "compactMetadata": object{"trigger": "auto"}})
			write("user", step.At, object{"isCompactSummary": true, "message": object{"role": "user", "content": step.Sent[1].Text}})
		}
		write("assistant", step.At.Add(callTime), object{"requestId": "req_" + strconv.Itoa(n), "message": claudeReply(n, step)})
		if r := step.Result; r != nil {
			content := []object{{"type": "tool_result", "tool_use_id": r.CallID, "content": r.Text}}
			write("user", step.At.Add(callTime+toolTime), object{"message": object{"role": "user", "content": content}})
		}
	}
	return out.String()
}

func claudeReply(n int, step Step) object {
	block := object{"type": "text", "text": step.Reply.Text}
	stop := "end_turn"
	if step.Result != nil {
		block = object{"type": "tool_use", "id": step.Reply.CallID, "name": step.Reply.Tool, "input": json.RawMessage(step.Reply.Text)}
		stop = "tool_use"
	}
	return object{
		"id": "msg_" + strconv.Itoa(n), "type": "message", "role": "assistant", "model": Model, "content": []object{block}, "stop_reason": stop,
		"usage": object{
			"input_tokens": 0, "output_tokens": step.Reply.Tokens,
			"cache_read_input_tokens": step.Cached, "cache_creation_input_tokens": step.Input() - step.Cached,
		},
	}
}
