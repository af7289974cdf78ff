package responses

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func isOllama(v *fastjson.Value) bool {
	return isOllamaEmbedding(v) || v.Exists("done") && v.Exists("model") && (v.GetObject("message") != nil || v.Exists("response"))
}

func isOllamaEmbedding(v *fastjson.Value) bool {
	return v.Exists("embeddings") && v.Exists("model") && v.Exists("total_duration")
}

func decodeOllama(b *reader.Batch, v *fastjson.Value) {
	reason, calls := reader.String(v, "done_reason"), v.GetArray("message", "tool_calls")
	if reason == "load" || reason == "unload" {
		return
	}
	p := text
	if v.GetBool("done") || isOllamaEmbedding(v) {
		p = closing
	} else if len(calls) > 0 {
		p = chunk
	}
	s := beginOllama(b, p, v)
	for _, call := range calls {
		askedForTool(s)
		addWholeToolCall(s, call)
	}
	if !done(b, s) {
		return
	}
	addText(b, 0, cmp.Or(v.Get("message", "content"), v.Get("response")), cmp.Or(v.Get("message", "thinking"), v.Get("thinking")))
}

func beginOllama(b *reader.Batch, p part, v *fastjson.Value) *reader.Builder {
	s := begin(b, p, "")
	s.Provider, s.Agent = b.Symbol("ollama"), agentOf(b, v)
	s.SetJSON(field.Model, v.Get("model"))
	at := b.Time(v.Get("created_at"), 0)
	if p != closing {
		s.Start = at
		return s
	}
	if s.End = at; isOllamaEmbedding(v) {
		s.Kind = record.KindEmbedding
	}
	s.SetJSON(field.Finish, v.Get("done_reason"))
	s.SetJSON(field.InputTokens, v.Get("prompt_eval_count"))
	s.SetJSON(field.OutputTokens, v.Get("eval_count"))
	s.SetJSON(field.CacheRead, v.Get("prompt_eval_cached_count"))
	s.Flatten() // the field table knows these keys, and their unit
	for _, key := range []string{"total_duration", "load_duration", "prompt_eval_duration", "eval_duration"} {
		s.JSON(key, v.Get(key))
	}
	if at != 0 {
		// There is no id, but no two calls end in the same nanosecond after the same time.
		s.Call = record.KeyOf(reader.String(v, "model"), reader.String(v, "created_at"), b.Value(v.Get("total_duration")).Text)
	}
	return s
}
