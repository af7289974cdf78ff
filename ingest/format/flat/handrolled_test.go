package flat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

const (
	openAI = `{"id":"chatcmpl-1","object":"chat.completion","model":"gpt-4o","choices":[{"finish_reason":"length"}],` +
		`"usage":{"prompt_tokens":100,"completion_tokens":10}}`
	anthropic = `{"id":"msg_1","type":"message","model":"gpt-4o","content":[],"stop_reason":"max_tokens",` +
		`"usage":{"input_tokens":60,"cache_read_input_tokens":40,"output_tokens":10}}`
	gemini = `{"candidates":[{"finishReason":"MAX_TOKENS"}],"modelVersion":"gpt-4o",` +
		`"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":6,"thoughtsTokenCount":4}}`
)

func TestWaysToLogOneCall(t *testing.T) {
	const cut = `"model":"gpt-4o","finish_reason":"length"`
	for _, line := range []string{
		`{` + cut + `,"num_input_tokens":100,"n_output_tokens":10}`,
		`{` + cut + `,"request_tokens":100,"response_tokens":10}`,
		`{` + cut + `,"gen_ai_usage_input_tokens":100,"generated_tokens":10}`,
		`{` + cut + `,"token_usage":{"input":100,"output":10}}`,
		`{` + cut + `,"usage":"{\"prompt_tokens\":100,\"completion_tokens\":10}"}`,
		`{` + cut + `,"usage":{"input_tokens":60,"cache_read_input_tokens":40,"output_tokens":10}}`,
		`{` + cut + `,"usage":{"prompt_tokens":100,"cache_read_input_tokens":40,"completion_tokens":10}}`,
		`{` + cut + `,"usage":{"prompt_token_count":100,"candidates_token_count":6,"thoughts_token_count":4}}`,
		`{` + cut + `,"result":{"text":"hi","usage":{"inputTokens":100,"outputTokens":10}}}`,
		`{"payload":{` + cut + `,"input_tokens":100,"output_tokens":10}}`,
		`{"text":"hi","record":{"level":{"name":"INFO"},"extra":{` + cut + `,"input_tokens":100,"output_tokens":10}}}`,
		fmt.Sprintf(`{"log":%q,"stream":"stdout"}`, `{`+cut+`,"input_tokens":100,"output_tokens":10}`),
		`{"run_id":"r",` + gemini[1:],
		`{"request":{"model":"gpt-4o"},"response":` + openAI + `}`,
		`{"custom_id":"a","response":{"status_code":200,"body":` + openAI + `},"error":null}`,
		`{"custom_id":"a","result":{"type":"succeeded","message":` + anthropic + `}}`,
		`{"input_tokens":60,"output_tokens":10,"response":` + anthropic + `}`,
		fmt.Sprintf(`{"prompt":"hi","response":%q}`, gemini),
	} {
		if got := ingesttest.Outline(ingesttest.Text(t, line).Snapshot); !strings.HasSuffix(got, "chat gpt-4o [chat] 100>10 length\n") {
			t.Errorf("%s gave:\n%s", line, got)
		}
	}
}

func TestLoggedResponseAndRawOneCountOnce(t *testing.T) {
	if totals := ingesttest.Text(t, `{"agent":"a","response":`+openAI+`}`, openAI).Snapshot.Totals(); totals.Calls != 1 || totals.Input != 100 {
		t.Errorf("%+v", totals)
	}
}

func TestHandRolledTrees(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a number for no parent": {`
{"trace_id": 1, "span_id": 1, "parent_id": 0, "name": "a"}
{"trace_id": 1, "span_id": 2, "parent_id": 1.0, "name": "b"}
{"trace_id": 2, "span_id": 0, "parent_id": -1, "name": "c"}
{"trace_id": 2, "span_id": 1, "parent_id": 0, "name": "d"}`, `
a [span]
  b [span]
c [span]
  d [span]
`},
		"start and end as two lines": {`
{"trace_id": "t", "span_id": "a", "name": "open", "event": "start", "ts": 1790000000}
{"trace_id": "t", "span_id": "b", "parent_id": "a", "name": "ask", "event": "llm_start", "ts": 1790000001}
{"trace_id": "t", "span_id": "b", "event": "llm_end", "ts": 1790000003, "input_tokens": 5}
{"trace_id": "t", "span_id": "c", "parent_id": "a", "name": "act", "event": "start", "ts": 1790000004}
{"trace_id": "t", "span_id": "c", "event": "end", "ts": 1790000005, "duration_ms": 1000}`, `
open [span] running
  ask [chat] 2s 5>0
  act [span] 1s
`},
		"ids that start again": {`
{"span_id": 1, "name": "request"}
{"span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 5}
{"span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 5}
{"span_id": 1, "name": "request"}
{"span_id": 2, "parent_id": 1, "name": "ask", "input_tokens": 7}`, `
request [span]
  ask [chat] 5>0
request [span]
  ask [chat] 7>0
`},
		"ids that start again, in two lines each": {`
{"span_id": 1, "name": "a", "event": "start", "ts": 1790000000}
{"span_id": 1, "name": "a", "event": "end", "ts": 1790000001}
{"span_id": 1, "name": "a", "event": "start", "ts": 1790000002}
{"span_id": 1, "name": "a", "event": "end", "ts": 1790000004}`, "a [span] 1s\na [span] 2s\n"},
		"a trace named on its root alone": {`
{"span_id": "b", "parent_id": "a", "name": "before"}
{"request_id": "r1", "span_id": "a", "name": "first"}
{"request_id": "r2", "span_id": "c", "name": "second"}
{"span_id": "d", "parent_id": "c", "name": "after"}`, `
first [span]
  before [span]
second [span]
  after [span]
`},
		"totals alone": {`
{"run_id": "r", "event": "ask", "tokens": 110}
{"run_id": "r", "event": "search", "kind": "retrieval", "tokens": 900}
{"run_id": "r", "event": "split", "tokens": "a b"}
{"run_id": "r", "event": "pay", "model": "m", "response_cost": 0.5}
{"run_id": "r", "event": "run_end", "total_tokens": 110}
{"run_id": "s", "event": "run_end", "total_input_tokens": 7}`, `
r [workflow]
  ask [chat] 110>0
  search [retrieval]
  split [span]
  pay [chat] 0>0
  run_end [span]
s [workflow]
  run_end [chat] 7>0
`},
		"a conversation": {`
{"id": "a", "parentId": null, "message": {"role": "user"}}
{"id": "b", "parentId": "a", "message": {"role": "assistant", "model": "m", "usage": {"input": 2, "cacheRead": 3, "output": 1}}}
{"id": "c", "parentId": "b", "message": {"role": "assistant", "model": "m", "usage": {"input": 7, "output": 1}}}`, `
steps [workflow]
  chat m [chat] 5>1
  chat m [chat] 7>1
`},
		"a document for each request": {`
{"name": "first", "model": "m", "steps": [{"id": 1, "input_tokens": 1}, {"input_tokens": 2}]}
{"name": "second", "steps": [{"id": 1, "name": "ask", "input_tokens": 1}]}
{"request_id": "r", "name": "third", "input_tokens": 9, "events": [{"name": "x"}, {"name": "ask", "usage": {"input_tokens": 4}}]}
{"request_id": "s", "name": "fourth", "results": [{"doc": "a", "tokens": 50}]}`, `
first [span]
  chat m [chat] 1>0
  chat m [chat] 2>0
second [span]
  ask [chat] 1>0
third [span]
  ask [chat] 4>0
s [workflow]
  fourth [span]
`},
		"counts above steps that have none": {
			`{"model": "m", "input_tokens": 4, "steps": [{"name": "think"}]}`, "chat m [chat] 4>0\n  think [span]\n"},
		"HTTP statuses": {`
{"span_id": "a", "name": "a", "status": 200}
{"span_id": "b", "name": "b", "status_code": 429}
{"span_id": "c", "name": "c", "is_error": true}`, "a [span]\nb [span] failed\nc [span] failed\n"},
	} {
		t.Run(name, func(t *testing.T) {
			ingesttest.Expect(t, ingesttest.Live(t, c.text), c.want)
			once, twice := ingesttest.Text(t, c.text).Snapshot.Totals(), ingesttest.Text(t, c.text, c.text).Snapshot.Totals()
			if once != twice {
				t.Errorf("a copy made %+v of %+v", twice, once)
			}
		})
	}
}

func TestARequestGoesOnAfterItsFileIsRotated(t *testing.T) {
	update := ingest.Load(t.Context(), pipeline.Options{},
		pipeline.Pipe("log", strings.NewReader(`{"span_id": "b", "parent_id": "a", "name": "child"}`)),
		pipeline.Pipe("log", strings.NewReader(`{"span_id": "a", "name": "root"}`)))
	ingesttest.Expect(t, update.Snapshot, "root [span]\n  child [span]\n")
}

func TestOwnCostOutranksARunningTotal(t *testing.T) {
	if got := ingesttest.Text(t, `{"input_tokens": 1, "total_cost": 9, "cost": 2}`).Snapshot.Totals().Cost; got != 2 {
		t.Errorf("cost = %v", got)
	}
}

func TestTimedRecordIsKnownWithoutItsText(t *testing.T) {
	const line = `{"ts": %s, "input_tokens": 5, "prompt": %q}`
	for at, want := range map[string]int64{"1790000000.25": 5, "1790000000": 10} {
		if got := ingesttest.Text(t, fmt.Sprintf(line, at, "hi"), fmt.Sprintf(line, at, "")).Snapshot.Totals().Input; got != want {
			t.Errorf("at %s: %d tokens, want %d", at, got, want)
		}
	}
}

func TestExamplesInAFolderAreNoCalls(t *testing.T) {
	folder := t.TempDir()
	for i, name := range []string{"run.log", "README.md", "agent.py"} {
		if err := os.WriteFile(filepath.Join(folder, name), fmt.Appendf(nil, `{"input_tokens": %d}`, i+1), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]int64{folder: 1, filepath.Join(folder, "README.md"): 2} {
		if got := ingesttest.Paths(t, path).Snapshot.Totals().Input; got != want {
			t.Errorf("%s: %d tokens, want %d", path, got, want)
		}
	}
}
