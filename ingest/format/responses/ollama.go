package responses

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func isOllama(v *fastjson.Value) bool {
	if isOllamaEmbedding(v) {
		return true
	}
	hasReply := v.GetObject("message") != nil || v.Exists("response")
	return hasReply && v.Exists("done") && v.Exists("model")
}

func isOllamaEmbedding(v *fastjson.Value) bool {
	return v.Exists("embeddings") && v.Exists("model") && v.Exists("total_duration")
}

func decodeOllama(b *reader.Batch, v *fastjson.Value) {
	if reason := jsontree.String(v, "done_reason"); reason == "load" || reason == "unload" {
		return // the model was not asked anything
	}
	toolCalls := v.GetArray("message", "tool_calls")
	p := textOnly
	if v.GetBool("done") || isOllamaEmbedding(v) {
		p = closing
	} else if len(toolCalls) > 0 {
		p = chunk
	}
	s := begin(b, v, p, "")
	s.Provider = b.Symbol("ollama")
	s.SetJSON(field.Model, v.Get("model"))
	if p == closing {
		setOllamaOutcome(b, s, v)
	} else {
		s.Start = b.Time(v.Get("created_at"), 0)
	}
	for _, toolCall := range toolCalls {
		addWholeToolCall(s, toolCall)
	}
	if finishChunk(b, s) {
		content := cmp.Or(v.Get("message", "content"), v.Get("response"))
		reasoning := cmp.Or(v.Get("message", "thinking"), v.Get("thinking"))
		addText(b, 0, content, reasoning)
	}
}

// setOllamaOutcome reads what only the last line of a response has.
func setOllamaOutcome(b *reader.Batch, s *reader.Builder, v *fastjson.Value) {
	s.End = b.Time(v.Get("created_at"), 0)
	if isOllamaEmbedding(v) {
		s.Kind = record.KindEmbedding
	}
	s.SetJSON(field.Finish, v.Get("done_reason"))
	s.SetJSON(field.InputTokens, v.Get("prompt_eval_count"))
	s.SetJSON(field.OutputTokens, v.Get("eval_count"))
	s.SetJSON(field.CacheRead, v.Get("prompt_eval_cached_count"))
	s.UseEnvelopeKeys() // the field table knows these keys, and their unit
	for _, key := range []string{"total_duration", "load_duration", "prompt_eval_duration", "eval_duration"} {
		s.AttributeJSON(s.Key(key), v.Get(key))
	}
	if s.End != 0 {
		// There is no id, but no two calls end in the same nanosecond after the same time.
		s.Call = record.KeyOf(jsontree.String(v, "model"), jsontree.String(v, "created_at"), b.Value(v.Get("total_duration")).Text)
	}
}
