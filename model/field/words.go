package field

import (
	"strings"
	"sync"
)

// Words maps what producers write to the names that the model uses. The model
// cannot be imported here, so its names stand as text.
type Words struct {
	byWord func() map[string]string
}

func newWords(spellings map[string]string) Words {
	return Words{sync.OnceValue(func() map[string]string {
		byWord := map[string]string{}
		for name, list := range spellings {
			for word := range strings.FieldsSeq(list) {
				byWord[word] = name
			}
		}
		return byWord
	})}
}

// Name returns the model's name for a word in any case or spelling, or "". Of a
// dotted word such as "FinishReason.STOP", the last part decides.
func (w Words) Name(word string) string {
	word = strings.TrimSuffix(normalKey(word), ".")
	if name, ok := w.byWord()[word]; ok {
		return name
	}
	return w.byWord()[word[strings.LastIndexByte(word, '.')+1:]]
}

// Kinds are the words for each kind of span.
var Kinds = newWords(map[string]string{
	"chat": `chat llm text_completion generate_content completion chat_completion generation llm_call model_call
		chat_model llm_request inference inference.framework inference.modelapi model do_generate do_stream`,
	"embedding": `embedding embeddings embed do_embed`,
	"tool":      `tool execute_tool tool_call tool_use function function_call agentic.tool.invocation`,
	"agent":     `agent invoke_agent agent_call agentic.invocation`,
	"workflow": `workflow invoke_workflow chain task create_agent agentic.request
		ai.generate_text ai.stream_text ai.generate_object ai.stream_object ai.embed ai.embed_many`,
	"retrieval": `retrieval retriever retrieve reranker rerank`,
	"guardrail": `guardrail`,
	"handoff":   `handoff agentic.delegation`,
	"turn":      `turn interaction user_prompt`,
	"event":     `event`,
})

// Finishes are the words for each finish reason.
var Finishes = newWords(map[string]string{
	"stop":      `stop completed complete end_turn stop_sequence eos`,
	"tool_call": `tool_call tool_calls tool_use function_call`,
	"length":    `length max_tokens max_output_tokens model_context_window_exceeded model_length error_limit`,
	"filtered": `filtered content_filter content_filtered refusal safety recitation blocklist prohibited_content spii
		image_safety image_prohibited_content model_armor guardrail_intervened error_toxic`,
	"error": `error failed malformed_function_call unexpected_tool_call no_image malformed_model_output
		malformed_tool_use timeout`,
})

// Statuses are the words for a span that failed or has yet to end.
var Statuses = newWords(map[string]string{
	"failed": `error errored failed failure fail exception timeout timed_out status_code_error
		rate_limited rate_limit ratelimited rate_limit_error rate_limit_exceeded api_error http_error server_error`,
	"running": `running in_progress started pending`,
})

// Dollars are the ways to name the currency that costs are counted in. Any letter case will do.
var Dollars = []string{"usd", "$", "us$", "dollar", "dollars"}

// Yeses and Noes are the ways to write a boolean. NoErrors are the other ways in which a
// key such as "error" says that there was none. Any letter case will do.
var (
	Yeses    = []string{"true", "1", "1.0", "yes", "y"}
	Noes     = []string{"false", "0", "0.0", "no", "n"}
	NoErrors = []string{
		"none", "null", "nil", "<nil>", "n/a", "ok", "200", "success", "successful", "succeeded",
		"no error", "no errors", "no_error", "noerror",
	}
)
