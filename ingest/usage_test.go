package ingest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// counted gives the calls of an input, and their input, output, cache reads and cache writes.
func counted(t *testing.T, input string) string {
	t.Helper()
	sum := ingesttest.Text(t, input).Snapshot.Totals()
	return fmt.Sprintf("%d× %d>%d %d+%d", sum.Calls, sum.Input, sum.Output, sum.CacheRead, sum.CacheWrite)
}

func TestUsageInsideAnAttribute(t *testing.T) {
	const (
		chat   = `"gen_ai.operation.name":"chat",`
		counts = chat + `"gen_ai.usage.input_tokens":900,"gen_ai.usage.output_tokens":7,`
		cached = "1× 900>7 800+0"
		plain  = "1× 900>7 0+0"
	)
	for attributes, want := range map[string]string{
		`"usage":"CompletionUsage(completion_tokens=7, prompt_tokens=900, prompt_tokens_details=PromptTokensDetails(cached_tokens=800))"`: cached,
		`"token_usage":"{'prompt_tokens': 900, 'completion_tokens': 7, 'prompt_tokens_details': None}"`:                                   plain,
		`"metadata":"{\"token_usage\":{\"promptTokens\":900,\"completionTokens\":7}}"`:                                                    plain,
		counts + `"metadata":"{\"usage_object\":{\"prompt_tokens_details\":{\"cached_tokens\":800}}}"`:                                    cached,
		counts + `"metadata.usage_object":"{'prompt_tokens_details': {'cached_tokens': 800}}"`:                                            cached,
		counts + `"langsmith.metadata.usage_metadata":"{\"input_token_details\":{\"cache_read\":800}}"`:                                   cached,
		counts + `"metadata":"not an object, though it has max_tokens"`:                                                                   plain,

		chat + `"output.value":"content='hi' usage_metadata={'input_tokens': 900, 'output_tokens': 7}"`:                              plain,
		chat + `"finish_reason":"length","output.value":"Message(id='m', usage=Usage(input_tokens=900, output_tokens=7))"`:           plain,
		counts + `"output.value":"{\"usage\":{\"input_tokens\":900,\"output_tokens\":7,\"cache_read_input_tokens\":50}}"`:            "1× 950>7 50+0",
		counts + `"output.value":"{\"usage\":{\"input_tokens\":100,\"output_tokens\":7,\"cache_read_input_tokens\":800}}"`:           cached,
		counts + `"output.value":"{\"usage\":{\"input_tokens\":5,\"output_tokens\":7,\"cache_read_input_tokens\":800}}"`:             plain,
		counts + `"output.value":"{\"usage\":{\"input_tokens\":100,\"output_tokens\":8,\"cache_read_input_tokens\":800}}"`:           plain,
		`"llm.anthropic.usage":"{'input_tokens': 900, 'output_tokens': 7, 'cache_creation_input_tokens': 60}"`:                       "1× 960>7 0+60",
		`"llm.vertex_ai.usageMetadata":"{'promptTokenCount': 800, 'toolUsePromptTokenCount': 100, 'candidatesTokenCount': 7}"`:       plain,
		`"llm.some_new_host.usage":"{'prompt_tokens': 900, 'completion_tokens': 7, 'prompt_tokens_details': {'cached_tokens':800}}"`: cached,
	} {
		if got := counted(t, consoleSpan(1, 0, "call", statusOK+`,"attributes":{`+attributes+`}`)); got != want {
			t.Errorf("%s: got %s, want %s", attributes, got, want)
		}
	}
}

func TestUsageInAVendorsOwnKeys(t *testing.T) {
	const gemini = `"model":"gemini-2.5-flash","prompt_token_count":200,"candidates_token_count":30,"tool_use_prompt_token_count":50`
	for input, want := range map[string]string{
		`{"input_tokens":5000,"cache_read_input_tokens":40,"output_tokens":1}`:                     "1× 5040>1 40+0",
		`{"input_tokens":5000,"cache_read_input_tokens":40,"output_tokens":1,"total_tokens":5001}`: "1× 5000>1 40+0",
		`{"prompt_tokens":5000,"cache_read_input_tokens":40,"completion_tokens":1}`:                "1× 5000>1 40+0",
		"input_tokens,output_tokens,cache_creation_input_tokens\n5000,1,40\n":                      "1× 5040>1 0+40",
		"input_tokens,output_tokens,cache_read,cache_create\n5,1,400,40\n":                         "1× 445>1 400+40",

		`{` + gemini + `}`:                         "1× 250>30 0+0",
		`{` + gemini + `,"total_token_count":280}`: "1× 250>30 0+0",
		`{` + gemini + `,"total_token_count":230}`: "1× 200>30 0+0",
		"prompt_token_count,candidates_token_count,tool_use_prompt_token_count\n200,30,50\n": "1× 250>30 0+0",

		`{"interaction":{"usage":{"total_input_tokens":10,"total_output_tokens":80,"total_tool_use_tokens":4,"total_thought_tokens":6}}}`: "1× 14>86 0+0",
		`{"response":"ChatCompletion(id='c', model='gpt-4o', usage=CompletionUsage(prompt_tokens=9, completion_tokens=2))"}`:              "1× 9>2 0+0",
		"model,input_tokens,metadata\ngpt-4o,90,\"{'usage_object': {'prompt_tokens_details': {'cached_tokens': 80}}}\"\n":                 "1× 90>0 80+0",
	} {
		if got := counted(t, input); got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
}

func TestLiteLLMsOwnSpanOfARequestIsTheCall(t *testing.T) {
	const (
		outer = statusOK + `,"attributes":{"gen_ai.operation.name":"chat","gen_ai.request.model":"claude-haiku-4-5",
			"gen_ai.usage.input_tokens":100,"gen_ai.usage.output_tokens":7}`
		request  = statusOK + `,"attributes":{"llm.anthropic.messages":"[]","llm.anthropic.model":"claude-haiku-4-5"`
		response = `,"llm.anthropic.id":"msg_1","llm.anthropic.stop_reason":"max_tokens",
			"llm.anthropic.usage":"{'input_tokens': 60, 'cache_read_input_tokens': 40, 'output_tokens': 7}"`
	)
	whole := consoleSpan(1, 0, "litellm_request", outer) + consoleSpan(2, 1, "raw_gen_ai_request", request+response+`}`)
	snapshot := ingesttest.Text(t, whole).Snapshot
	ingesttest.Expect(t, snapshot, `
litellm_request [chat] 58s
  raw_gen_ai_request [chat] 56s 100>7 length
`)
	if call := slices.Collect(snapshot.ByTime()[0].Spans())[1]; call.Provider() != "anthropic" || call.Unpriced() {
		t.Errorf("provider %q, cost %v", call.Provider(), call.Cost())
	}

	// A stream's span has no response, so the counts of all but the last are unknown.
	streams := consoleSpan(1, 0, "app", outer) +
		consoleSpan(2, 1, "raw_gen_ai_request", request+`}`) + consoleSpan(3, 1, "raw_gen_ai_request", request+`}`)
	snapshot = ingesttest.Text(t, streams).Snapshot
	if calls := snapshot.Totals().Calls; calls != 2 || len(snapshot.Doubts()) == 0 {
		t.Errorf("%d calls, with doubts %v", calls, snapshot.Doubts())
	}
}

func TestLangGraphsNodesAreAgents(t *testing.T) {
	for _, test := range []struct{ name, node, path, want string }{
		{"writer", "writer", "writer:1", "agent writer"},
		{"RunnableSequence", "writer", "writer:1", "workflow writer"},
		{"agent", "agent", "researcher:1|agent:2", "workflow researcher"},
		{"tools", "tools", "team:1|researcher:2|0|tools:3", "workflow researcher"},
		{"Limit.before_model", "Limit.before_model", "researcher:1|Limit.before_model:2", "workflow researcher"},
		{"model", "model", "model:1", "agent model"},
		{"writer", "writer", "", "agent writer"},
		{"__start__", "__start__", "__start__:1", "workflow "},
	} {
		metadata := fmt.Sprintf(`{"langgraph_node":%q,"langgraph_checkpoint_ns":%q}`, test.node, test.path)
		for _, attributes := range []string{
			fmt.Sprintf(`"openinference.span.kind":"CHAIN","metadata":%q`, metadata),
			fmt.Sprintf(`"langsmith.span.kind":"chain","langsmith.metadata":%s`, metadata),
		} {
			snapshot := ingesttest.Text(t, consoleSpan(1, 0, test.name, statusOK+`,"attributes":{`+attributes+`}`)).Snapshot
			span := slices.Collect(snapshot.ByTime()[0].Spans())[0]
			if got := span.Kind().String() + " " + span.Agent(); got != test.want {
				t.Errorf("%s with %s: got %q, want %q", test.name, attributes, got, test.want)
			}
		}
	}
}

func TestAnAgentsSDKTurnGivesTheUsageThatItsResponseLacks(t *testing.T) {
	span := func(id, parent, data string) string {
		return fmt.Sprintf(`{"object":"trace.span","trace_id":"t","id":%q,"parent_id":%q,"span_data":%s}`, id, parent, data)
	}
	const usage = `"usage":{"input_tokens":90,"output_tokens":9,"cached_input_tokens":80}`
	above := span("task", "", `{"type":"custom","data":{"sdk_span_type":"task",`+usage+`}}`) +
		span("turn", "task", `{"type":"custom","data":{"sdk_span_type":"turn",`+usage+`}}`)
	for _, response := range []string{`{"type":"response"}`, `{"type":"response",` + usage + `}`} {
		if got := counted(t, above+span("response", "turn", response)); got != "1× 90>9 80+0" {
			t.Errorf("%s: %s", response, got)
		}
	}
}

func TestAParentMayBeAnObject(t *testing.T) {
	ingesttest.Expect(t, ingesttest.Text(t, `{"spans":[
		{"name":"call","context":{"trace_id":5,"span_id":2},"parent":{"trace_id":5,"span_id":1}},
		{"name":"run","context":{"trace_id":5,"span_id":1},"parent":{"trace_id":null,"span_id":null}}]}`).Snapshot, `
run [span]
  call [span]
`)
}
