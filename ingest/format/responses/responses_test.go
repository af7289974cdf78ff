package responses_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

func ollama(content, more string) string {
	return fmt.Sprintf(`{"model":"llama3.2","created_at":"2026-10-05T14:00:05Z","message":{"role":"assistant","content":%q%s}`, content, more)
}

func chunk(choice, more string) string {
	return `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1791208800,"model":"gpt-4o","choices":[` + choice + `]` + more + `}`
}

func delta(members string) string { return chunk(`{"index":0,"delta":{`+members+`}}`, "") }

func response(event, status, more string) string {
	return `{"type":"response.` + event + `","sequence_number":1,"response":{"id":"resp_1","object":"response","created_at":1791208800,"model":"gpt-5","status":"` + status + `"` + more + `}}`
}

func gemini(part, finish string, output int) string {
	return fmt.Sprintf(`{"candidates":[{"content":{"parts":[%s]}%s}],"modelVersion":"gemini-2.5-pro","responseId":"g1",`+
		`"usageMetadata":{"promptTokenCount":20,"toolUsePromptTokenCount":3,"candidatesTokenCount":%d,"thoughtsTokenCount":30}}`, part, finish, output)
}

const (
	ollamaEnd = `},"done":true,"done_reason":"%s","total_duration":2000000000,"load_duration":500000000,"prompt_eval_count":20,` +
		`"prompt_eval_duration":250000000,"eval_count":9,"eval_duration":1000000000`
	started = `{"type":"message_start","message":{"id":"msg_1","model":"claude-haiku-4-5","usage":{"input_tokens":2,"cache_read_input_tokens":18,"output_tokens":1}}}`
	piece   = `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"no "}}`
	whole   = `{"id":"chatcmpl-1","object":"chat.completion","created":1791208800,"model":"gpt-4o",` +
		`"choices":[{"message":{"role":"assistant","content":"Hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":20,"completion_tokens":9}}`
)

var cases = map[string]struct{ text, outline, said string }{
	"Ollama stream": {
		lines(ollama("no ", `},"done":false`), ollama("no ", `},"done":false`), ollama("more", fmt.Sprintf(ollamaEnd, "length"))),
		"chat llama3.2 [chat] 2s 20>9 length", "assistant: no no more",
	},
	"Ollama tool request after a load": {
		lines(ollama("", `},"done":true,"done_reason":"load"`),
			ollama("", `,"tool_calls":[{"function":{"name":"weather","arguments":{"city":"Oslo"}}}]},"done":false`), ollama("", fmt.Sprintf(ollamaEnd, "stop"))),
		"chat llama3.2 [chat] 2s 20>9 tool_call", "tool call weather: city: Oslo",
	},
	"Ollama failing midway": {
		lines(ollama("no", `},"done":false`), `{"error":"runner stopped"}`), "chat llama3.2 [chat] 0>0 failed:api_error", "assistant: no",
	},
	"chat": {lines(whole), "chat gpt-4o [chat] 20>9 stop", "assistant: Hi"},
	"chat with reasoning beside the completion": {
		lines(strings.Replace(whole, `:9}`, `:9,"total_tokens":33,"completion_tokens_details":{"reasoning_tokens":4}}`, 1)), "chat gpt-4o [chat] 20>13 stop", "assistant: Hi",
	},
	"chat stream": {
		lines(`{"id":"","object":"","model":"","created":0,"choices":[]}`, delta(`"content":"no "`), delta(`"content":"no"`),
			delta(`"tool_calls":[{"index":0,"function":{"name":"weather","arguments":"{\"city\":"}}]`),
			delta(`"tool_calls":[{"index":0,"function":{"arguments":"\"Oslo\"}"}}]`),
			chunk(`{"delta":{},"finish_reason":"tool_calls"}`, ""), chunk("", `,"usage":{"prompt_tokens":20,"completion_tokens":9}`)),
		"chat gpt-4o [chat] 20>9 tool_call", "assistant: no no|tool call weather: city: Oslo",
	},
	"chat stream under way": {lines(delta(`"content":"no"`)), "chat gpt-4o [chat] 0>0 running", "assistant: no"},
	"Responses cut off": {
		lines(response("created", "in_progress", `,"usage":null,"error":null`), `{"type":"response.output_text.delta","sequence_number":2,"delta":"Hi"}`,
			response("incomplete", "incomplete", `,"completed_at":1791208803,"incomplete_details":{"reason":"max_output_tokens"},"usage":{"input_tokens":20,"output_tokens":9},`+
				`"output":[{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hi"}]}]`)),
		"chat gpt-5 [chat] 3s 20>9 length", "assistant: Hi",
	},
	"Responses tool request": {
		lines(response("completed", "completed", `,"usage":{"input_tokens":20,"output_tokens":9},"output":[{"type":"function_call","name":"weather","arguments":"{}"}]`)),
		"chat gpt-5 [chat] 20>9 tool_call", "tool call weather: ",
	},
	"Responses failure told twice": {
		lines(response("created", "in_progress", ""), `{"type":"error","sequence_number":2,"code":"server_error","message":"Sorry","param":null}`,
			response("failed", "failed", `,"error":{"code":"server_error","message":"Sorry"}`)),
		"chat gpt-5 [chat] 0>0 error failed:server_error", "",
	},
	"Anthropic delta with only the output": {
		lines(started, piece, `{"type":"ping"}`, piece, `{"type":"message_delta","delta":{"stop_reason":"max_tokens"},"usage":{"output_tokens":9}}`, `{"type":"message_stop"}`),
		"chat claude-haiku-4-5 [chat] 20>9 length", "assistant: no no ",
	},
	"Anthropic delta that revises the input": {
		lines(started, `{"type":"message_delta","delta":{"stop_reason":"refusal"},"usage":{"input_tokens":7,"cache_creation_input_tokens":5,"output_tokens":9}}`),
		"chat claude-haiku-4-5 [chat] 30>9 filtered", "",
	},
	"Anthropic compaction": {
		lines(`{"type":"message","id":"msg_1","model":"claude-opus-4-6","content":[{"type":"text","text":"Hi"}],"stop_reason":"end_turn","usage":{"input_tokens":20,"output_tokens":9,` +
			`"iterations":[{"type":"compaction","input_tokens":900,"output_tokens":50},{"type":"message","input_tokens":20,"output_tokens":9}]}}`),
		"chat claude-opus-4-6 [chat] 920>59 stop", "assistant: Hi",
	},
	"Anthropic failure": {
		lines(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"},"request_id":"req_1"}`), "chat [chat] 0>0 failed:overloaded_error", "",
	},
	"Gemini stream": {
		lines(gemini(`{"text":"Hmm","thought":true}`, "", 0), gemini(`{"text":"no "}`, "", 4), gemini(`{"text":"no"}`, `,"finishReason":"MAX_TOKENS"`, 9)),
		"chat gemini-2.5-pro [chat] 23>39 length", "reasoning: Hmm|assistant: no no",
	},
	"Gemini tool request": {
		lines(gemini(`{"functionCall":{"name":"weather","args":{"city":"Oslo"}}}`, "", 4), gemini(`{"text":""}`, `,"finishReason":"STOP"`, 9)),
		"chat gemini-2.5-pro [chat] 23>39 tool_call", "tool call weather: city: Oslo",
	},
	"Gemini blocked prompt from Python": {
		lines(`{"candidates":null,"model_version":"gemini-2.5-pro","prompt_feedback":{"block_reason":"OTHER"},"usage_metadata":{"prompt_token_count":20}}`),
		"chat gemini-2.5-pro [chat] 20>0 filtered", "",
	},
}

// said returns a call's reply as the explorer reads it.
func said(t *testing.T, snapshot *model.Snapshot) string {
	t.Helper()
	detail, err := snapshot.Trace(0).Span(0).Detail()
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	fields, _ := conversation.Split(detail.Attributes)
	for _, section := range conversation.Sections(fields) {
		for _, m := range section.Messages {
			parts = append(parts, strings.TrimSpace(m.Role.Label()+" "+m.Subject())+": "+m.Outline())
		}
	}
	return strings.Join(parts, "|")
}

func asEvents(text string) string {
	return ": open\n\nevent: e\ndata: " + strings.ReplaceAll(text, "\n", "\n\nevent: e\ndata: ") + "[DONE]\n\n"
}

func TestEachResponseIsOneCall(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			for form, snapshot := range map[string]*model.Snapshot{
				"a line at a time":   ingesttest.Live(t, c.text),
				"server-sent events": ingesttest.Text(t, asEvents(c.text)).Snapshot,
				"in two files":       ingesttest.Text(t, c.text, c.text).Snapshot,
			} {
				ingesttest.Expect(t, snapshot, c.outline+"\n")
				if got := said(t, snapshot); got != c.said {
					t.Errorf("%s: the reply reads %q, want %q", form, got, c.said)
				}
			}
		})
	}
}

func TestOllamaTimings(t *testing.T) {
	call := ingesttest.Live(t, cases["Ollama stream"].text).Trace(0).Span(0)
	if want := (record.Measures{field.LoadTime: record.SecondsAmount(0.5), field.PromptTime: record.SecondsAmount(0.25), field.GenerateTime: record.SecondsAmount(1)}); call.Measures() != want || call.Unpriced() {
		t.Errorf("timing = %v, unpriced = %v", call.Measures(), call.Unpriced())
	}
}

func TestWhatCountsAsTheSameCall(t *testing.T) {
	const span = `{"trace_id":"t","span_id":"a","name":"ask","model":"gpt-4o","response_id":"chatcmpl-1","input_tokens":20,"output_tokens":9}`
	stream := cases["chat stream"].text
	other := strings.ReplaceAll(stream, "chatcmpl-1", "chatcmpl-2")
	var mixed string
	for i, line := range strings.SplitAfter(stream, "\n") {
		mixed += line + strings.SplitAfter(other, "\n")[i]
	}
	for name, c := range map[string]struct {
		files         []string
		traces, calls int32
	}{
		"a span with its id":        {[]string{whole, span}, 1, 1},
		"a repeated line":           {[]string{lines(whole, whole)}, 1, 1},
		"whole and streamed":        {[]string{whole, stream}, 1, 1},
		"interleaved streams":       {[]string{mixed}, 2, 2},
		"an id used again later":    {[]string{lines(whole, strings.Replace(whole, "1791208800", "1791208900", 1))}, 2, 2},
		"a stream's id used again":  {[]string{stream + strings.ReplaceAll(stream, "1791208800", "1791208900")}, 2, 2},
		"an id with another prompt": {[]string{lines(whole, strings.Replace(whole, ":20,", ":21,", 1))}, 2, 2},
		"like failures":             {[]string{lines(`{"error":"busy"}`, `{"error":"busy"}`, whole, `{"error":"busy"}`)}, 4, 4},
		"any program's error":       {[]string{lines(`{"error":"busy"}`, span)}, 1, 1},
	} {
		if totals := ingesttest.Text(t, c.files...).Snapshot.Totals(); totals.Traces != c.traces || totals.Calls != c.calls {
			t.Errorf("%s: %d traces and %d calls, want %d and %d", name, totals.Traces, totals.Calls, c.traces, c.calls)
		}
	}
}

func TestLatencyThatAProgramAdded(t *testing.T) {
	with := func(members, record string) string { return "{" + members + "," + record[1:] }
	const (
		latency = `"latency_ms":1250`
		message = `{"type":"message","id":"msg_1","model":"m","content":[],"stop_reason":"end_turn","usage":{"input_tokens":20,"output_tokens":9}}`
		stopped = `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":9}}`
	)
	for text, want := range map[string]string{
		with(latency, whole):                                      "chat gpt-4o [chat] 1.25s 20>9 stop",
		lines(whole, with(latency, whole)):                        "chat gpt-4o [chat] 1.25s 20>9 stop",
		with(`"latency_ms":-1`, whole):                            "chat gpt-4o [chat] 20>9 stop",
		with(`"elapsedSeconds":"1.25"`, message):                  "chat m [chat] 1.25s 20>9 stop",
		with(latency, gemini("", `,"finishReason":"STOP"`, 1)):    "chat gemini-2.5-pro [chat] 1.25s 23>31 stop",
		with(latency, ollama("", fmt.Sprintf(ollamaEnd, "stop"))): "chat llama3.2 [chat] 2s 20>9 stop",
		lines(started, piece, with(latency, stopped)):             "chat claude-haiku-4-5 [chat] 1.25s 20>9 stop",
		with(latency, delta(`"content":"no"`)):                    "chat gpt-4o [chat] 0>0 running",
	} {
		ingesttest.Expect(t, ingesttest.Live(t, text), want+"\n")
	}
}

func TestALaterChunkSaysWhatTheFirstLacks(t *testing.T) {
	next := delta(`"content":"no"`)
	for _, first := range []string{strings.Replace(next, `"gpt-4o"`, "null", 1), strings.Replace(next, "1791208800", "null", 1)} {
		call := ingesttest.Named(t, ingesttest.Live(t, lines(first, next)), "chat gpt-4o")
		if call.Start() != 1791208800e9 {
			t.Errorf("after %s it starts at %d", first, call.Start())
		}
	}
}

func BenchmarkResponses(b *testing.B) {
	long := func(name string, line int) string {
		parts := strings.SplitAfter(cases[name].text, "\n")
		parts[line] = strings.Repeat(parts[line], 100)
		return strings.Join(parts, "")
	}
	for name, text := range map[string]string{
		"whole":     lines(strings.Replace(whole, "Hi", strings.Repeat("Hi there. ", 80), 1)),
		"ollama":    long("Ollama stream", 0),
		"chat":      long("chat stream", 1),
		"events":    asEvents(long("chat stream", 1)),
		"responses": long("Responses cut off", 1),
		"anthropic": long("Anthropic delta with only the output", 1),
		"gemini":    long("Gemini stream", 1),
	} {
		b.Run(name, func(b *testing.B) {
			ingesttest.Throughput(b, func(i int) string { return strings.ReplaceAll(text, `1",`, fmt.Sprint(i, `",`)) })
		})
	}
}

func TestBareErrorsAreCallsOnlyAmongResponsesOrAlone(t *testing.T) {
	const failure = `{"error":"model not found"}`
	for text, want := range map[string]int{lines(failure, failure): 2, lines(failure, `{"span_id":"a"}`): 0} {
		if got := ingesttest.Text(t, text).Snapshot.Totals().Errors; int(got) != want {
			t.Errorf("%d errors in %s", got, text)
		}
	}
}

func TestOllamaEmbeddingIsLocal(t *testing.T) {
	totals := ingesttest.Text(t, `{"model":"nomic","embeddings":[[0.1]],"total_duration":5000,"prompt_eval_count":8}`).Snapshot.Totals()
	if totals.Input != 8 || totals.Local != 1 {
		t.Errorf("%+v", totals)
	}
}
