package responses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// isChat reports whether v is a chat or text completion, or a chunk of one.
func isChat(v *fastjson.Value) bool {
	object := jsontree.String(v, "object")
	if object == "" { // compatible servers may leave it out
		return v.Exists("choices") && v.Exists("id") && v.Exists("model")
	}
	return strings.HasPrefix(object, "chat.completion") || object == "text_completion"
}

func decodeChat(b *reader.Batch, v *fastjson.Value) {
	id := jsontree.String(v, "id")
	choices := v.GetArray("choices")
	usage := jsontree.First(v, "usage")
	if jsontree.String(v, "object") == "chat.completion.chunk" || v.Exists("choices", "0", "delta") {
		decodeChatChunk(b, v, cmp.Or(usage, v.Get("x_groq", "usage")))
		return
	}
	if id == "" && len(choices) == 0 && usage == nil {
		return // Azure's note on the prompt
	}
	s := beginChat(b, whole, v, usage)
	for _, choice := range choices {
		s.DetailJSON(reader.OutputKey, jsontree.First(choice, "message", "text"))
	}
	s.Done()
}

func decodeChatChunk(b *reader.Batch, v, usage *fastjson.Value) {
	choices := v.GetArray("choices")
	p := textOnly
	if usage != nil || jsontree.First(v, "error") != nil {
		p = chunk
	}
	for _, choice := range choices {
		if jsontree.String(choice, "finish_reason") != "" {
			p = chunk
		}
	}
	if p == textOnly && len(choices) == 0 {
		return
	}
	s := beginChat(b, p, v, usage)
	if !finishChunk(b, s) || !b.Detailed() {
		return
	}
	for _, choice := range choices {
		index := choice.GetInt("index")
		delta := choice.Get("delta")
		addText(b, index, jsontree.First(delta, "content", "refusal"), jsontree.First(delta, "reasoning_content", "reasoning"))
		for _, call := range delta.GetArray("tool_calls") {
			addToolCall(b, index, call.GetInt("index"), call.Get("function", "name"), call.Get("function", "arguments"))
		}
	}
}

func beginChat(b *reader.Batch, p part, v, usage *fastjson.Value) *reader.Builder {
	s := begin(b, v, p, jsontree.String(v, "id"))
	s.SetJSON(field.Model, v.Get("model"))
	s.Start = b.Time(v.Get("created"), 0)
	var reasons []string
	for _, choice := range v.GetArray("choices") {
		if reason := jsontree.String(choice, "finish_reason"); reason != "" {
			reasons = append(reasons, reason)
		}
	}
	s.Set(field.Finish, reader.Text(strings.Join(reasons, ",")))
	if jsontree.String(v, "system_fingerprint") == "fp_ollama" {
		s.Provider = b.Symbol("ollama")
	}
	if cause := jsontree.First(v, "error"); cause != nil {
		fail(s, cause)
	}
	if usage != nil {
		s.Fact("service_tier", v.Get("service_tier"))
		setChatUsage(s, usage)
	}
	return s
}

func setChatUsage(s *reader.Builder, usage *fastjson.Value) {
	// The total shows whether reasoning is inside the completion, which xAI's is not.
	s.SetJSON(field.TotalTokens, usage.Get("total_tokens"))
	s.SetJSON(field.InputTokens, usage.Get("prompt_tokens"))
	s.SetJSON(field.OutputTokens, usage.Get("completion_tokens"))
	s.SetJSON(field.CacheRead, cmp.Or(usage.Get("prompt_tokens_details", "cached_tokens"), usage.Get("prompt_cache_hit_tokens")))
	s.SetJSON(field.CacheWrite, usage.Get("prompt_tokens_details", "cache_write_tokens"))
	s.SetJSON(field.Reasoning, usage.Get("completion_tokens_details", "reasoning_tokens"))
	s.SetJSON(field.Cost, usage.Get("cost"))
	s.Billing(usage)
}

// isResponse reports whether v, whose "type" is kind, is a response or an event of the Responses API.
func isResponse(v *fastjson.Value, kind string) bool {
	if jsontree.String(v, "object") == "response" {
		return true
	}
	if !strings.HasPrefix(kind, "response.") {
		return false
	}
	return v.Exists("sequence_number") || v.Exists("output_index") || v.Exists("response", "id")
}

// decodeResponse reads the Responses API. The last event of a stream repeats all of
// its text, so the events between add nothing.
func decodeResponse(b *reader.Batch, v *fastjson.Value) {
	p := whole
	response := v
	if jsontree.String(v, "object") != "response" {
		p = closing
		response = v.Get("response")
	}
	if response == nil {
		return
	}
	status := jsontree.String(response, "status")
	if status == "in_progress" || status == "queued" {
		p = chunk
	}
	s := begin(b, v, p, jsontree.String(response, "id"))
	s.SetJSON(field.Model, response.Get("model"))
	s.Start = b.Time(response.Get("created_at"), 0)
	s.End = b.Time(response.Get("completed_at"), 0)
	if p != chunk {
		// Until the end, the tier is only the one that was asked for.
		s.Fact("service_tier", response.Get("service_tier"))
		countSearches(s, response.GetArray("output"))
		s.Set(field.Finish, reader.Text(cmp.Or(jsontree.String(response, "incomplete_details", "reason"), status)))
		if slices.ContainsFunc(response.GetArray("output"), isToolRequest) {
			markToolRequest(s)
		}
	}
	if cause := jsontree.First(response, "error"); cause != nil || s.Finish == record.FinishError {
		fail(s, cause)
	}
	setResponseUsage(s, response.Get("usage"))
	s.DetailJSON("gen_ai.system_instructions", response.Get("instructions"))
	if response.Exists("output", "0") {
		s.DetailMessage(reader.OutputKey, "assistant", response.Get("output"))
	}
	s.Done()
}

func isToolRequest(item *fastjson.Value) bool {
	kind := jsontree.String(item, "type")
	return kind == "function_call" || kind == "custom_tool_call"
}

func setResponseUsage(s *reader.Builder, usage *fastjson.Value) {
	s.SetJSON(field.TotalTokens, usage.Get("total_tokens"))
	s.SetJSON(field.InputTokens, usage.Get("input_tokens"))
	s.SetJSON(field.OutputTokens, usage.Get("output_tokens"))
	s.SetJSON(field.CacheRead, usage.Get("input_tokens_details", "cached_tokens"))
	s.SetJSON(field.CacheRead, usage.Get("input_token_details", "cached_tokens")) // the Realtime API
	s.SetJSON(field.CacheWrite, usage.Get("input_tokens_details", "cache_write_tokens"))
	s.SetJSON(field.Reasoning, usage.Get("output_tokens_details", "reasoning_tokens"))
	s.SetJSON(field.Cost, usage.Get("cost"))
	s.Billing(usage)
}
