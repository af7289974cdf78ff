package responses

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// The API writes camel case, and the Python SDK's dumps snake case.

func isGemini(v *fastjson.Value) bool {
	if v.GetObject("usageMetadata") != nil || v.Exists("promptFeedback") || v.Exists("prompt_feedback") {
		return true
	}
	candidate := v.Get("candidates", "0")
	return candidate.Exists("content", "parts") || candidate.Exists("finishReason") || candidate.Exists("finish_reason")
}

func decodeGemini(b *reader.Batch, v *fastjson.Value) {
	s := begin(b, v, chunk, jsontree.String(jsontree.First(v, "responseId", "response_id")))
	s.SetJSON(field.Model, jsontree.First(v, "modelVersion", "model_version"))
	s.Start = b.Time(jsontree.First(v, "createTime", "create_time"), 0)
	s.SetJSON(field.Finish, jsontree.First(v.Get("candidates", "0"), "finishReason", "finish_reason"))
	feedback := jsontree.First(v, "promptFeedback", "prompt_feedback")
	if reason := jsontree.First(feedback, "blockReason", "block_reason"); reason != nil {
		s.SetJSON(field.Finish, reason)
		s.Finish = record.FinishFiltered
	}
	if s.Finish != record.FinishNone {
		s.Payload = closing
	}

	usage := jsontree.First(v, "usageMetadata", "usage_metadata")
	setGeminiUsage(s, usage)
	setGeminiBilling(b, s, v, usage)
	for _, item := range v.GetArray("candidates", "0", "content", "parts") {
		switch {
		case jsontree.First(item, "functionCall", "function_call") != nil:
			addWholeToolCall(s, item)
		case item.GetBool("thought"):
			addText(b, 0, nil, item.Get("text"))
		default:
			addText(b, 0, item.Get("text"), nil)
		}
	}
	s.Done()
}

// setGeminiUsage gives a call its tokens. Gemini counts thoughts apart from the output,
// and what its own tools returned apart from the prompt.
func setGeminiUsage(s *reader.Builder, usage *fastjson.Value) {
	s.ReasoningBeside = true
	s.SetJSON(field.InputTokens, jsontree.First(usage, "promptTokenCount", "prompt_token_count"))
	s.SetJSON(field.OutputTokens, jsontree.First(usage, "candidatesTokenCount", "candidates_token_count"))
	s.SetJSON(field.CacheRead, jsontree.First(usage, "cachedContentTokenCount", "cached_content_token_count"))
	s.SetJSON(field.Reasoning, jsontree.First(usage, "thoughtsTokenCount", "thoughts_token_count"))
	s.SetJSON(field.TotalTokens, jsontree.First(usage, "totalTokenCount", "total_token_count"))
	s.AddCount(&s.Usage.Input, usage, "toolUsePromptTokenCount")
	s.AddCount(&s.Usage.Input, usage, "tool_use_prompt_token_count")
}
