package proxytest

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"
)

// api returns the content type of its answer, and the pieces in which that is sent. It may
// change the turn's counts.
type api func(*turn) (contentType string, pieces []string)

func apiAt(path string) api {
	switch {
	case path == "/v1/chat/completions":
		return openAIChat
	case path == "/v1/responses":
		return openAIResponses
	case path == "/v1/embeddings":
		return openAIEmbeddings
	case path == "/v1/messages":
		return anthropic
	case strings.HasSuffix(path, "enerateContent"):
		return gemini
	case path == "/api/chat", path == "/api/generate":
		return ollama
	case path == "/api/embed":
		return ollamaEmbed
	}
	return nil
}

type (
	object = map[string]any
	list   = []any
)

const (
	jsonType   = "application/json"
	eventsType = "text/event-stream"
	cached     = 64
)

var (
	words     = strings.SplitAfter(Answer, " ")
	arguments = json.RawMessage(Arguments)
)

func encode(v object) string {
	text, _ := json.Marshal(v) // all values here encode
	return string(text)
}

func with(base, more object) object {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

// events encodes server-sent events, each under the name of its type if it has one.
func events(all []object) (pieces []string) {
	for _, event := range all {
		piece := "data: " + encode(event) + "\n\n"
		if name, ok := event["type"]; ok {
			piece = fmt.Sprintf("event: %s\n%s", name, piece)
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (t *turn) id(prefix string) string { return fmt.Sprintf("%s%024d", prefix, t.number) }

func openAIChat(t *turn) (string, []string) {
	t.Cached = cached
	usage := object{
		"prompt_tokens": t.Input, "completion_tokens": t.Output, "total_tokens": t.Input + t.Output,
		"prompt_tokens_details": object{"cached_tokens": t.Cached},
	}
	base := object{"id": t.id("chatcmpl-"), "object": "chat.completion", "created": time.Now().Unix(), "model": t.Model}
	message := object{"role": "assistant", "content": Answer}
	finish := "stop"
	var deltas []object
	for _, word := range words {
		deltas = append(deltas, object{"content": word})
	}
	if t.usesTool {
		call := object{"index": 0, "id": t.id("call_"), "type": "function", "function": object{"name": Tool, "arguments": Arguments}}
		message = object{"role": "assistant", "content": nil, "tool_calls": list{call}}
		finish = "tool_calls"
		deltas = []object{
			{"tool_calls": list{with(call, object{"function": object{"name": Tool, "arguments": ""}})}},
			{"tool_calls": list{object{"index": 0, "function": object{"arguments": Arguments}}}},
		}
	}
	if !t.streams() {
		choice := object{"index": 0, "message": message, "finish_reason": finish}
		return jsonType, []string{encode(with(base, object{"choices": list{choice}, "usage": usage}))}
	}
	base["object"] = "chat.completion.chunk"
	chunk := func(delta object, finish any) object {
		return with(base, object{"choices": list{object{"index": 0, "delta": delta, "finish_reason": finish}}})
	}
	chunks := []object{chunk(object{"role": "assistant", "content": ""}, nil)}
	for _, delta := range deltas {
		chunks = append(chunks, chunk(delta, nil))
	}
	chunks = append(chunks, chunk(object{}, finish))
	if t.StreamOptions.IncludeUsage {
		chunks = append(chunks, with(base, object{"choices": list{}, "usage": usage}))
	}
	return eventsType, append(events(chunks), "data: [DONE]\n\n")
}

func openAIResponses(t *turn) (string, []string) {
	t.Cached = cached
	text := object{"type": "output_text", "text": Answer, "annotations": list{}}
	item := object{"type": "message", "id": t.id("msg_"), "role": "assistant", "status": "completed", "content": list{text}}
	if t.usesTool {
		item = object{"type": "function_call", "id": t.id("fc_"), "call_id": t.id("call_"), "name": Tool, "arguments": Arguments, "status": "completed"}
	}
	begun := object{"id": t.id("resp_"), "object": "response", "created_at": time.Now().Unix(), "model": t.Model, "status": "in_progress", "output": list{}}
	response := with(begun, object{"status": "completed", "output": list{item}, "usage": object{
		"input_tokens": t.Input, "output_tokens": t.Output, "total_tokens": t.Input + t.Output,
		"input_tokens_details": object{"cached_tokens": t.Cached}, "output_tokens_details": object{"reasoning_tokens": 0},
	}})
	if !t.streams() {
		return jsonType, []string{encode(response)}
	}
	at := object{"output_index": 0, "content_index": 0, "item_id": item["id"]}
	all := []object{{"type": "response.created", "response": begun}, {"type": "response.output_item.added", "output_index": 0, "item": item}}
	if t.usesTool {
		all = append(all, with(at, object{"type": "response.function_call_arguments.delta", "delta": Arguments}))
	} else {
		all = append(all, with(at, object{"type": "response.output_text.delta", "delta": Answer}))
	}
	all = append(all, object{"type": "response.output_item.done", "output_index": 0, "item": item}, object{"type": "response.completed", "response": response})
	for i, event := range all {
		event["sequence_number"] = i
	}
	return eventsType, events(all)
}

func openAIEmbeddings(t *turn) (string, []string) {
	t.Output = 0
	var vector any = list{0.5, 0.25}
	if t.EncodingFormat == "base64" {
		vector = "AAAAPwAAgD4="
	}
	return jsonType, []string{encode(object{
		"object": "list", "model": t.Model, "data": list{object{"object": "embedding", "index": 0, "embedding": vector}},
		"usage": object{"prompt_tokens": t.Input, "total_tokens": t.Input},
	})}
}

func anthropic(t *turn) (string, []string) {
	t.Cached = cached
	usage := object{"input_tokens": t.Input - t.Cached, "cache_read_input_tokens": t.Cached, "output_tokens": t.Output}
	block := object{"type": "text", "text": Answer}
	empty := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": Answer}
	stop := "end_turn"
	if t.usesTool {
		block = object{"type": "tool_use", "id": t.id("toolu_"), "name": Tool, "input": arguments}
		empty = with(block, object{"input": object{}})
		delta = object{"type": "input_json_delta", "partial_json": Arguments}
		stop = "tool_use"
	}
	message := object{"id": t.id("msg_"), "type": "message", "role": "assistant", "model": t.Model, "content": list{block}, "stop_reason": stop, "usage": usage}
	if !t.streams() {
		return jsonType, []string{encode(message)}
	}
	return eventsType, events([]object{
		{"type": "message_start", "message": with(message, object{"content": list{}, "stop_reason": nil, "usage": with(usage, object{"output_tokens": 1})})},
		{"type": "content_block_start", "index": 0, "content_block": empty},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": t.Output}},
		{"type": "message_stop"},
	})
}

func gemini(t *turn) (string, []string) {
	t.Cached = cached
	name, method, _ := strings.Cut(t.Path[strings.LastIndexByte(t.Path, '/')+1:], ":")
	response := func(part object, finish any, output int) object {
		return object{
			"responseId": t.id("gem"), "modelVersion": name,
			"candidates": list{object{"content": object{"role": "model", "parts": list{part}}, "finishReason": finish}},
			"usageMetadata": object{
				"promptTokenCount": t.Input, "candidatesTokenCount": output, "cachedContentTokenCount": t.Cached, "totalTokenCount": t.Input + output,
			},
		}
	}
	all := []object{response(object{"text": Answer}, "STOP", t.Output)}
	if t.usesTool {
		all[0] = response(object{"functionCall": object{"name": Tool, "args": arguments}}, "STOP", t.Output)
	}
	if method == "generateContent" {
		return jsonType, []string{encode(all[0])}
	}
	if !t.usesTool {
		all = []object{response(object{"text": words[0]}, nil, 1), response(object{"text": Answer[len(words[0]):]}, "STOP", t.Output)}
	}
	return eventsType, events(all)
}

func ollama(t *turn) (string, []string) {
	line := func(text string, withTool bool) object {
		base := object{"model": t.Model, "created_at": time.Now().Format(time.RFC3339Nano), "done": false}
		if t.Path == "/api/generate" {
			return with(base, object{"response": text})
		}
		message := object{"role": "assistant", "content": text}
		if withTool {
			message = object{"role": "assistant", "content": "", "tool_calls": list{object{"function": object{"name": Tool, "arguments": arguments}}}}
		}
		return with(base, object{"message": message})
	}
	end := object{"done": true, "done_reason": "stop", "prompt_eval_count": t.Input, "eval_count": t.Output, "total_duration": 900_000, "eval_duration": 500_000}
	if t.Stream != nil && !*t.Stream {
		return jsonType, []string{encode(with(line(Answer, t.usesTool), end))}
	}
	return "application/x-ndjson", []string{encode(line(Answer, t.usesTool)) + "\n", encode(with(line("", false), end)) + "\n"}
}

func ollamaEmbed(t *turn) (string, []string) {
	t.Output = 0
	return jsonType, []string{encode(object{"model": t.Model, "embeddings": list{list{0.5, 0.25}}, "total_duration": 900_000, "prompt_eval_count": t.Input})}
}
