package workload

import (
	"iter"
	"slices"
)

func flatLines(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		flatLine(o, s, "")
	}
}

func flatLine(o *output, s *span, more string) {
	o.printf(`{"trace_id":"%s","span_id":"%s","parent_id":%s,"name":"%s","kind":"%s","agent":"%s","started_at":"%s","ended_at":"%s"`,
		s.trace, s.id, s.parentJSON(asIs), s.name, s.kind, s.agent, timestamp(s.start), timestamp(s.end))
	if s.kind == callKind {
		o.printf(`,"model":"%s","input_tokens":%d,"output_tokens":%d,"cached_input_tokens":%d,"finish_reason":"%s"`, s.model, s.in, s.out, s.cached, s.finishReason())
	}
	if s.prompt != "" {
		o.printf(`,"input":"%s","output":"%s"`, s.prompt, s.reply)
	}
	o.line("%s%s}", s.okOrFailed("", `,"error_type":"timeout","error":"`+FailureMessage+`"`), more)
}

// flatSteps is a hand-written log whose records have no span ids.
func flatSteps(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		o.line(`{"ts":"%s","request_id":"%s","event":"llm_call","agent":"%s","model":"%s","latency_ms":%d,"usage":{"prompt_tokens":%d,"completion_tokens":%d,"cached_tokens":%d},"finish_reason":"%s"}`,
			timestamp(s.end), s.trace, s.agent, s.model, s.duration().Milliseconds(), s.in, s.out, s.cached, s.finishReason())
	}
}

func pairs(o *output, traces iter.Seq[trace]) {
	for s := range spansOf(traces) {
		o.line(`%s INFO call finished request_id=%s agent=%s model=%s duration_ms=%d input_tokens=%d output_tokens=%d cached_tokens=%d finish_reason=%s`,
			timestamp(s.end), s.trace, s.agent, s.model, s.duration().Milliseconds(), s.in, s.out, s.cached, s.finishReason())
	}
}

func (s *span) runID() string { return "run-" + s.trace[:12] }

func tokenCSV(o *output, traces iter.Seq[trace]) {
	o.line("ts,run_id,agent,model,input_tokens,output_tokens,cached_input_tokens,prompt_eval_s,eval_s,total_s,tokens_per_s,done_reason\r")
	for s := range spansOf(traces) {
		if s.kind == callKind {
			seconds := s.duration().Seconds()
			o.line("%s+00:00,%s,%s,%s,%d,%d,%d,%.3f,%.3f,%.3f,20.0,%s\r",
				timestamp(s.end)[:19], s.runID(), s.agent, s.model, s.in, s.out, s.cached, seconds/5, seconds*4/5, seconds, s.finishReason())
		}
	}
}

// joinedCSV is a folder with spans, and a token CSV that has the same calls again.
func joinedCSV(o *output, traces iter.Seq[trace]) {
	var all []trace
	o.begin("spans.jsonl")
	for t := range traces {
		all = append(all, slices.Clone(t))
		for i := range t {
			flatLine(o, &t[i], `,"run_id":"`+t[i].runID()+`"`)
		}
	}
	o.begin("token_usage.csv")
	tokenCSV(o, slices.Values(all))
}
