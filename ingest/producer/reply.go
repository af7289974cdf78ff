package producer

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// Libraries often record a model's whole reply as JSON, in the provider's shape or wrapped
// in their own, and give no attribute for the facts inside it.

// ScanReply searches a reply at any depth. It passes each finish reason to onFinish, and
// reports whether the reply asks for a tool.
func ScanReply(reply *fastjson.Value, onFinish func(reason string)) (asksForTool bool) {
	scan := replyScan{onFinish: onFinish}
	scan.value(reply)
	return scan.asksForTool
}

type replyScan struct {
	onFinish    func(reason string)
	asksForTool bool
}

func (s *replyScan) value(v *fastjson.Value) {
	for _, item := range v.GetArray() {
		s.value(item)
	}
	if v.GetObject() == nil || isLogfireHistory(v) {
		return
	}
	v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
		s.member(v, bytestring.View(key), member)
	})
}

func (s *replyScan) member(object *fastjson.Value, key string, v *fastjson.Value) {
	switch key {
	case "finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason":
		s.onFinish(jsontree.String(v))
	case "object":
		if jsontree.String(v) == "response" { // OpenAI's Responses API
			s.onFinish(jsontree.String(object, "status"))
			s.onFinish(jsontree.String(object, "incomplete_details", "reason"))
		}
	case "type":
		switch jsontree.String(v) {
		case "tool_call", "tool-call", "tool_use", "function_call":
			s.asksForTool = true
		}
	case "tool_calls", "message.tool_calls", "function_call", "functionCall":
		if len(v.GetArray()) > 0 || v.GetObject() != nil {
			s.asksForTool = true
		}
	case "arguments", "args", "input", "text", "tools", "parsed", "metadata":
		// These hold the user's data or the model's, so a key inside them means nothing.
	default:
		s.value(v)
	}
}

// ReplyUsage returns the usage object and the model's name in a provider's or LangChain's
// reply. Either may be nil. MLflow 2 records the counts nowhere else.
func ReplyUsage(reply *fastjson.Value) (usage, model *fastjson.Value) {
	usage = cmp.Or(jsontree.First(reply, "usage", "usage_metadata", "usageMetadata"), reply.Get("llm_output", "token_usage"))
	if generations := reply.GetArray("generations"); usage == nil && len(generations) == 1 {
		usage = generations[0].Get("0", "message", "kwargs", "usage_metadata") // as in LangChain.js
	}
	model = cmp.Or(reply.Get("model"), reply.Get("llm_output", "model_name"), reply.Get("response_metadata", "model_name"))
	return usage, model
}

// IsReprWithUsage reports whether text may be Python's repr of a reply that has counts, such
// as "ChatCompletion(id='a', usage=CompletionUsage(prompt_tokens=9))".
func IsReprWithUsage(text string) bool {
	isClosed := strings.HasSuffix(text, ")") || strings.HasSuffix(text, "}")
	return isClosed && strings.Contains(text, "usage")
}

// MetadataMayTell reports whether metadata that is written as text is worth parsing.
func MetadataMayTell(text string) bool {
	return strings.Contains(text, "langgraph_node") || strings.Contains(text, "_token") || strings.Contains(text, "Token")
}
