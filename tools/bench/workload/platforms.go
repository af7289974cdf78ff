package workload

import (
	"fmt"
	"iter"
	"strings"
)

func openAIAgents(o *output, traces iter.Seq[trace]) {
	prefixed := func(id string) string { return "span_" + id + id[:8] }
	for t := range traces {
		o.line(`{"object":"trace","id":"trace_%s","workflow_name":"Support","group_id":null,"metadata":null}`, t.root().trace)
		for i := range t {
			s := &t[i]
			o.line(`{"object":"trace.span","id":"%s","trace_id":"trace_%s","parent_id":%s,"started_at":"%s","ended_at":"%s","span_data":{%s},"error":%s}`,
				prefixed(s.id), s.trace, s.parentJSON(prefixed), timestamp(s.start), timestamp(s.end), spanData(s),
				s.okOrFailed("null", `{"message":"Error running tool","data":{"error":"`+FailureMessage+`"}}`))
		}
	}
}

func spanData(s *span) string {
	switch s.kind {
	case agentKind:
		return `"type":"agent","name":"` + s.agent + `","handoffs":[],"tools":["search_web"],"output_type":"str"`
	case callKind:
		return fmt.Sprintf(`"type":"generation","input":%s,"output":%s,"model":"%s","model_config":{"temperature":0.2},"usage":{"input_tokens":%d,"output_tokens":%d,"input_tokens_details":{"cached_tokens":%d}}`,
			messages("user", s.prompt), messages("assistant", s.reply), s.model, s.in, s.out, s.cached)
	}
	return fmt.Sprintf(`"type":"function","name":"%s","input":"%s","output":"%s"`, s.name, escape(s.arguments()), s.reply)
}

// result returns what a span gave back, as JSON. A call's has its finish reason.
func (s *span) result() string {
	if s.kind != callKind {
		return `{"result":"` + s.reply + `"}`
	}
	return `{"choices":[{"index":0,"message":{"role":"assistant","content":"` + s.reply + `"},"finish_reason":"` + s.finishReason() + `"}]}`
}

// langfuse is a bulk export of observations.
func langfuse(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		var usage string
		if s.kind == callKind {
			usage = fmt.Sprintf(`"input":%d,"input_cached_tokens":%d,"output":%d,"total":%d`, s.in-s.cached, s.cached, s.out, s.in+s.out)
		}
		o.line(`{"id":"%s","traceId":"%s","parentObservationId":%s,"projectId":"support","environment":"default","type":"%s","name":"%s","startTime":"%s","endTime":"%s","level":"%s","statusMessage":"%s","model":"%s","modelParameters":{"temperature":0.2},"input":"%s","output":"%s","metadata":{"agent":"%s"},"usageDetails":{%s},"costDetails":{}}`,
			s.id, s.trace, s.parentJSON(asIs), s.byKind("AGENT", "GENERATION", "TOOL", "RETRIEVER"), s.name, timestamp(s.start), timestamp(s.end),
			s.okOrFailed("DEFAULT", "ERROR"), s.okOrFailed("", FailureMessage), s.model, escape(messages("user", s.prompt)), escape(s.result()), s.agent, usage)
	}
}

// phoenix is a download of spans, whose attributes are OpenInference's.
func phoenix(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		var call string
		if s.kind == callKind {
			call = fmt.Sprintf(`,"llm":{"model_name":"%s","input_messages":[{"message":{"role":"user","content":"%s"}}],"token_count":{"prompt":%d,"completion":%d,"prompt_details":{"cache_read":%d}}}`,
				s.model, s.prompt, s.in, s.out, s.cached)
		}
		o.line(`{"name":"%s","context":{"trace_id":"%s","span_id":"%s"},"span_kind":"%s","parent_id":%s,"start_time":"%s","end_time":"%s","status_code":"%s","status_message":"%s","attributes":{"input":{"value":"%s","mime_type":"application/json"},"output":{"value":"%s","mime_type":"application/json"}%s},"events":[]}`,
			s.name, s.trace, s.id, s.byKind("AGENT", "LLM", "TOOL", "RETRIEVER"), s.parentJSON(asIs), timestamp(s.start), timestamp(s.end),
			s.okOrFailed("OK", "ERROR"), s.okOrFailed("", FailureMessage), escape(s.arguments()), escape(s.result()), call)
	}
}

func langSmith(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		outputs := s.result()
		if s.kind == callKind {
			outputs = strings.TrimSuffix(outputs, "}") + fmt.Sprintf(`,"model":"%s","usage_metadata":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d,"input_token_details":{"cache_read":%d}}}`,
				s.model, s.in, s.out, s.in+s.out, s.cached)
		}
		o.line(`{"id":"%s","name":"%s","run_type":"%s","start_time":"%s","end_time":"%s","trace_id":"%s","parent_run_id":%s,"session_name":"support","status":"%s","error":%s,"inputs":{"messages":%s},"outputs":%s,"extra":{"metadata":{"ls_method":"traceable","revision_id":"4f2a"},"runtime":{"sdk":"langsmith-py"}},"events":[],"tags":[]}`,
			uuid(s.id), s.name, s.byKind("chain", "llm", "tool", "retriever"), timestamp(s.start), timestamp(s.end), uuid(s.trace), s.parentJSON(uuid),
			s.okOrFailed("success", "error"), s.okOrFailed("null", `"`+FailureMessage+`"`), messages("user", s.prompt), outputs)
	}
}

// mlflow has a trace on each line. Every attribute is JSON inside a string.
func mlflow(o *output, traces iter.Seq[trace]) {
	render := func(s *span) string {
		var call string
		if s.kind == callKind {
			call = fmt.Sprintf(`,"mlflow.llm.model":"\"%s\"","mlflow.chat.tokenUsage":"{\"input_tokens\": %d, \"output_tokens\": %d, \"cache_read_input_tokens\": %d}"`, s.model, s.in, s.out, s.cached)
		}
		return fmt.Sprintf(`{"trace_id":"%s","span_id":"%s","parent_span_id":%s,"name":"%s","start_time_unix_nano":%d,"end_time_unix_nano":%d,"events":[],"status":{"code":"STATUS_CODE_%s","message":"%s"},"attributes":{"mlflow.traceRequestId":"\"tr-%s\"","mlflow.spanType":"\"%s\"","mlflow.spanInputs":"%s","mlflow.spanOutputs":"%s"%s}}`,
			s.trace, s.id, s.parentJSON(asIs), s.name, s.start.UnixNano(), s.end.UnixNano(), s.okOrFailed("OK", "ERROR"), s.okOrFailed("", FailureMessage),
			s.trace, s.byKind("AGENT", "CHAT_MODEL", "TOOL", "RETRIEVER"), escape(s.arguments()), escape(s.result()), call)
	}
	for t := range traces {
		o.line(`{"info":{"trace_id":"tr-%s","request_time":"%s","state":"OK","trace_metadata":{"mlflow.trace_schema.version":"3"},"tags":{}},"data":{"spans":[%s]}}`,
			t.root().trace, timestamp(t.root().start), joined(t, render))
	}
}
