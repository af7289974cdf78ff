package workload

import (
	"fmt"
	"iter"
)

func chatHead(s *span, object string) string {
	return fmt.Sprintf(`"id":"chatcmpl-%s","object":"%s","created":%d,"model":"%s","service_tier":"default","system_fingerprint":"fp_44709d6fcb"`, s.trace, object, s.start.Unix(), s.model)
}

func chatUsage(s *span) string {
	return fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens_details":{"reasoning_tokens":0}}`,
		s.in, s.out, s.in+s.out, s.cached)
}

func openAIChat(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		o.line(`{%s,"choices":[{"index":0,"message":{"role":"assistant","content":"%s","refusal":null},"logprobs":null,"finish_reason":"%s"}],"usage":%s}`,
			chatHead(s, "chat.completion"), s.reply, s.finishReason(), chatUsage(s))
	}
}

// openAIChatStream is server-sent events, one for each token.
func openAIChatStream(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		head := chatHead(s, "chat.completion.chunk")
		for token := range tokens(s.reply) {
			o.line(`data: {%s,"choices":[{"index":0,"delta":{"content":"%s"},"logprobs":null,"finish_reason":null}],"usage":null}`+"\n", head, token)
		}
		o.line(`data: {%s,"choices":[{"index":0,"delta":{},"logprobs":null,"finish_reason":"%s"}],"usage":null}`+"\n", head, s.finishReason())
		o.line(`data: {%s,"choices":[],"usage":%s}`+"\n\ndata: [DONE]\n", head, chatUsage(s))
	}
}

func openAIResponses(o *output, traces iter.Seq[trace]) {
	const completed = `"completed","incomplete_details":null`
	for s := range spansOf(traces) {
		o.line(`{"id":"resp_%s","object":"response","created_at":%d,"status":%s,"error":null,"model":"%s","output":[{"type":"message","id":"msg_%s","status":"completed","role":"assistant","content":[{"type":"output_text","text":"%s","annotations":[]}]}],"parallel_tool_calls":true,"temperature":1.0,"tool_choice":"auto","tools":[],"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":%d}}`,
			s.trace, s.start.Unix(), s.finish(completed, completed, `"incomplete","incomplete_details":{"reason":"max_output_tokens"}`), s.model, s.id, s.reply, s.in, s.cached, s.out, s.in+s.out)
	}
}

func anthropicUsage(s *span) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":0,"cache_read_input_tokens":%d,"output_tokens":%d}`, s.in-s.cached, s.cached, s.out)
}

func (s *span) stopReason() string { return s.finish("end_turn", "tool_use", "max_tokens") }

func anthropicMessage(s *span, block string) string {
	return fmt.Sprintf(`{"model":"%s","id":"msg_%s","type":"message","role":"assistant","content":[%s],"stop_reason":"%s","stop_sequence":null,"usage":%s}`,
		s.model, s.id, block, s.stopReason(), anthropicUsage(s))
}

func anthropic(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		o.line("%s", anthropicMessage(s, `{"type":"text","text":"`+s.reply+`"}`))
	}
}

func anthropicStream(o *output, traces iter.Seq[trace]) {
	event := func(name, members string) { o.line("event: %s\n"+`data: {"type":"%[1]s"%s}`+"\n", name, members) }
	for s := range spansOf(traces) {
		event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"%s","content":[],"stop_reason":null,"usage":%s}`,
			s.id, s.model, anthropicUsage(&span{in: s.in, cached: s.cached, out: 1})))
		event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		for token := range tokens(s.reply) {
			event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"`+token+`"}`)
		}
		event("content_block_stop", `,"index":0`)
		event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":"%s"},"usage":{"output_tokens":%d}`, s.stopReason(), s.out))
		event("message_stop", "")
	}
}

func geminiAPI(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		o.line(`{"candidates":[{"content":{"parts":[{"text":"%s"}],"role":"model"},"finishReason":"%s","index":0}],"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d},"modelVersion":"gemini-2.5-flash","responseId":"%s"}`,
			s.reply, s.finish("STOP", "STOP", "MAX_TOKENS"), s.in, s.cached, s.out, s.in+s.out, s.trace)
	}
}

const ollamaHead = `{"model":"llama3.2","created_at":"%s","message":{"role":"assistant","content":"%s"},"done":`

func ollamaDone(o *output, s *span, reply string) {
	o.line(ollamaHead+`true,"done_reason":"%s","total_duration":%d,"load_duration":1200000,"prompt_eval_count":%d,"prompt_eval_cached_count":%d,"prompt_eval_duration":%d,"eval_count":%d,"eval_duration":%d}`,
		timestamp(s.end), reply, s.finish("stop", "stop", "length"), s.duration(), s.in, s.cached, s.duration()/5, s.out, s.duration()/2)
}

func ollama(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		ollamaDone(o, s, s.reply)
	}
}

func ollamaStream(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		at := timestamp(s.start)
		for token := range tokens(s.reply) {
			o.line(ollamaHead+"false}", at, token)
		}
		ollamaDone(o, s, "")
	}
}
