package producer

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// ScanBilling passes on each billing fact in one member of the usage object of OpenAI, Anthropic
// or a gateway, under a key of the field table. A value may be nil.
func ScanBilling(key string, v *fastjson.Value, give func(key string, v *fastjson.Value)) {
	switch key {
	case "service_tier", "speed", "inference_geo", "is_byok", "cost_in_usd_ticks", "num_search_queries", "estimated_cost":
		give(key, v)
	case "server_tool_use":
		give("web_search_requests", v.Get("web_search_requests"))
	case "cost": // Perplexity's is an object
		give("total_cost", v.Get("total_cost"))
	case "cost_details":
		give("upstream_inference_cost", v.Get("upstream_inference_cost"))
	case "prompt_tokens_details", "input_tokens_details", "input_token_details":
		give("input_audio_tokens", v.Get("audio_tokens"))
		give("input_image_tokens", v.Get("image_tokens"))
		if cached := v.Get("cached_tokens_details"); cached != nil {
			give("cached_audio_tokens", cached.Get("audio_tokens"))
			give("cached_image_tokens", cached.Get("image_tokens"))
		}
	case "completion_tokens_details", "output_tokens_details", "output_token_details":
		give("output_audio_tokens", v.Get("audio_tokens"))
		give("output_image_tokens", v.Get("image_tokens"))
	}
}

// MayHoldBilling reports whether the text of a reply is worth parsing for its billing facts.
// Providers put those last.
func MayHoldBilling(reply string) bool {
	const tailLength = 1024
	tail := reply[max(len(reply)-tailLength, 0):]
	if !strings.Contains(tail, `"service_tier"`) {
		return false
	}
	inTail := func(word string) bool { return strings.Contains(tail, word) }
	return slices.ContainsFunc([]string{`"flex"`, `"priority"`, `fast"`, `"us"`, `"advisor_message"`, `"web_search_requests"`}, inTail)
}

// IsAdvice reports whether an item of the "iterations" in Anthropic's usage is a call to an
// advisor. That is another model, whose tokens the rest of the usage leaves out.
func IsAdvice(iteration *fastjson.Value) bool {
	return jsontree.String(iteration, "type") == "advisor_message"
}

// IsBatchResult reports whether an object around a response is a line of the results of a
// batch job: OpenAI's or one like it, Anthropic's, the Gemini API's or Vertex AI's.
func IsBatchResult(line *fastjson.Value) bool {
	if line.Exists("custom_id") {
		return line.Exists("response", "body") || line.Exists("result", "message")
	}
	if !line.Exists("response", "usageMetadata") {
		return false
	}
	const geminiKeys = 2
	return line.Exists("key") && line.GetObject().Len() == geminiKeys || line.Exists("processed_time")
}
