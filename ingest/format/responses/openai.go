package responses

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func isChat(v *fastjson.Value) bool {
	object := reader.String(v, "object")
	return strings.HasPrefix(object, "chat.completion") || object == "text_completion" ||
		object == "" && v.Exists("choices") && v.Exists("id") && v.Exists("model")
}

func decodeChat(b *reader.Batch, v *fastjson.Value) {
	id, choices, usage := reader.String(v, "id"), v.GetArray("choices"), reader.First(v, "usage")
	if reader.String(v, "object") == "chat.completion.chunk" || v.Exists("choices", "0", "delta") {
		decodeChatChunk(b, v, cmp.Or(usage, v.Get("x_groq", "usage")))
		return
	}
	if id == "" && len(choices) == 0 && usage == nil {
		return // Azure's note on the prompt
	}
	s := beginChat(b, whole, v, usage)
	for _, choice := range choices {
		s.DetailJSON(reader.OutputKey, reader.First(choice, "message", "text"))
	}
	s.Done()
}

func decodeChatChunk(b *reader.Batch, v, usage *fastjson.Value) {
	choices := v.GetArray("choices")
	p := text
	if usage != nil || reader.First(v, "error") != nil {
		p = chunk
	}
	for _, choice := range choices {
		if reader.String(choice, "finish_reason") != "" {
			p = chunk
		}
	}
	if p == text && len(choices) == 0 {
		return
	}
	if !done(b, beginChat(b, p, v, usage)) || !b.Detailed() {
		return
	}
	for _, choice := range choices {
		index, delta := choice.GetInt("index"), choice.Get("delta")
		addText(b, index, reader.First(delta, "content", "refusal"), reader.First(delta, "reasoning_content", "reasoning"))
		for _, call := range delta.GetArray("tool_calls") {
			addToolCall(b, index, call.GetInt("index"), call.Get("function", "name"), call.Get("function", "arguments"))
		}
	}
}

func beginChat(b *reader.Batch, p part, v, usage *fastjson.Value) *reader.Builder {
	s := begin(b, p, reader.String(v, "id"))
	s.SetJSON(field.Model, v.Get("model"))
	s.Start, s.Agent = b.Time(v.Get("created"), 0), agentOf(b, v)
	var reasons []string
	for _, choice := range v.GetArray("choices") {
		if reason := reader.String(choice, "finish_reason"); reason != "" {
			reasons = append(reasons, reason)
		}
	}
	s.Set(field.Finish, reader.Text(strings.Join(reasons, ",")))
	if reader.String(v, "system_fingerprint") == "fp_ollama" {
		s.Provider = b.Symbol("ollama")
	}
	if cause := reader.First(v, "error"); cause != nil {
		fail(s, cause)
	}
	if usage == nil {
		return s
	}
	// The total shows whether reasoning is inside the completion, which xAI's is not.
	s.SetJSON(field.TotalTokens, usage.Get("total_tokens"))
	s.SetJSON(field.InputTokens, usage.Get("prompt_tokens"))
	s.SetJSON(field.OutputTokens, usage.Get("completion_tokens"))
	s.SetJSON(field.CacheRead, cmp.Or(usage.Get("prompt_tokens_details", "cached_tokens"), usage.Get("prompt_cache_hit_tokens")))
	s.SetJSON(field.CacheWrite, usage.Get("prompt_tokens_details", "cache_write_tokens"))
	s.SetJSON(field.Reasoning, usage.Get("completion_tokens_details", "reasoning_tokens"))
	s.SetJSON(field.Cost, usage.Get("cost"))
	return s
}

func isResponse(v *fastjson.Value, kind string) bool {
	return reader.String(v, "object") == "response" ||
		strings.HasPrefix(kind, "response.") && (v.Exists("sequence_number") || v.Exists("output_index") || v.Exists("response", "id"))
}

// decodeResponse reads the Responses API. The last event of a stream repeats all of
// its text, so the events between add nothing.
func decodeResponse(b *reader.Batch, v *fastjson.Value) {
	p, response := whole, v
	if reader.String(v, "object") != "response" {
		if p, response = closing, v.Get("response"); response == nil {
			return
		}
	}
	status := reader.String(response, "status")
	if status == "in_progress" || status == "queued" {
		p = chunk
	}
	s := begin(b, p, reader.String(response, "id"))
	s.SetJSON(field.Model, response.Get("model"))
	s.Start, s.End = b.Time(response.Get("created_at"), 0), b.Time(response.Get("completed_at"), 0)
	if p != chunk {
		s.Set(field.Finish, reader.Text(cmp.Or(reader.String(response, "incomplete_details", "reason"), status)))
	}
	for _, item := range response.GetArray("output") {
		if kind := reader.String(item, "type"); p != chunk && (kind == "function_call" || kind == "custom_tool_call") {
			askedForTool(s)
		}
	}
	if cause := reader.First(response, "error"); cause != nil || s.Finish == record.FinishError {
		fail(s, cause)
	}
	usage := response.Get("usage")
	s.SetJSON(field.TotalTokens, usage.Get("total_tokens"))
	s.SetJSON(field.InputTokens, usage.Get("input_tokens"))
	s.SetJSON(field.OutputTokens, usage.Get("output_tokens"))
	s.SetJSON(field.CacheRead, usage.Get("input_tokens_details", "cached_tokens"))
	s.SetJSON(field.CacheWrite, usage.Get("input_tokens_details", "cache_write_tokens"))
	s.SetJSON(field.Reasoning, usage.Get("output_tokens_details", "reasoning_tokens"))
	s.SetJSON(field.Cost, usage.Get("cost"))
	s.DetailJSON("gen_ai.system_instructions", response.Get("instructions"))
	if response.Exists("output", "0") {
		s.Message(reader.OutputKey, "assistant", response.Get("output"))
	}
	s.Done()
}
