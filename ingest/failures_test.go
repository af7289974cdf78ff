package ingest_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// consoleSpan is a span of one trace as Python's console exporter writes it.
func consoleSpan(id, parent int, name, rest string) string {
	return fmt.Sprintf(`{"name":%q,"context":{"trace_id":"0x%032x","span_id":"0x%016x"},"parent_id":"0x%016x",`+
		`"start_time":"2026-10-05T09:00:%02dZ","end_time":"2026-10-05T09:00:%02dZ",%s}`+"\n", name, 1, id, parent, id, 60-id, rest)
}

const (
	statusOK    = `"status":{"status_code":"OK"}`
	statusError = `"status":{"status_code":"ERROR"}`
)

func TestWhatFailsAFlatRecord(t *testing.T) {
	for want, outcomes := range [][]string{
		0: {
			`"error":"no"`, `"error":"No"`, `"error":"N"`, `"error":"NONE"`, `"error":"ok"`, `"error":"No error."`, `"error":" "`,
			`"error":0.0`, `"error":"<nil>"`, `"error":[null]`, `"error":[""]`, `"error":{"message":null,"code":0}`,
			`"error":{"code":200,"detail":{"text":""}}`, `"error_type":"no_error"`, `"error_message":""`, `"error_code":0`,
			`"success":"yes"`, `"status":"ok: no error"`, `"finish_reason":"stop"`, `"status_message":"Moved"`,
		},
		1: {
			`"error":"no such model"`, `"error":"yes"`, `"error":["timeout"]`, `"error":{"message":null,"code":429}`,
			`"error":{"detail":{"text":"down"}}`, `"error_message":"down"`, `"error_code":"throttled"`, `"success":"no"`,
			`"ok":"error:max_turns"`, `"status":"failed: too slow"`, `"finish_reason":"error"`, `"finish_reason":"MALFORMED_FUNCTION_CALL"`,
		},
	} {
		for _, outcome := range outcomes {
			line := `{"model":"gpt-4o","input_tokens":10,` + outcome + `}`
			if got := ingesttest.Text(t, line).Snapshot.Totals().Errors; int(got) != want {
				t.Errorf("%s: %d errors, want %d", outcome, got, want)
			}
		}
	}
}

func TestAFinishReasonOfErrorFailsTheCallAndNotItsWrapper(t *testing.T) {
	const call = statusOK + `,"attributes":{"gen_ai.usage.input_tokens":9,"gen_ai.response.finish_reasons":["NO_IMAGE"]}`
	snapshot := ingesttest.Text(t, consoleSpan(1, 0, "outer", call)+consoleSpan(2, 1, "inner", call)).Snapshot
	ingesttest.Expect(t, snapshot, `
outer [span] 58s
  inner [chat] 56s 9>0 error failed:NO_IMAGE
`)
	if got := snapshot.Totals().Errors; got != 1 {
		t.Errorf("%d errors, want 1", got)
	}
}

func TestAPauseOrAHandOffIsNoFailure(t *testing.T) {
	for _, test := range []struct {
		message, exceptionType string
		errors                 int32
	}{
		{"GraphInterrupt: (Interrupt(value='ok?'),)", "", 0},
		{"GraphInterrupt((Interrupt(value='ok?'),))\n\nTraceback (most recent call last):\n  File \"a.py\"", "", 0},
		{"[\n  {\"value\": \"ok?\"}\n]\n\nGraphInterrupt: [\n    at interrupt (a.js:1:1)", "", 0},
		{"Traceback (most recent call last):\n  File \"a.py\"\nlanggraph.errors.ParentCommand: to billing", "", 0},
		{"(Interrupt(value='ok?', id='7'),)", "", 0},
		{"Command(graph='__parent__', goto='billing')", "", 0},
		{"", "pydantic_ai.exceptions.ApprovalRequired", 0},
		{"needs a person", "ToolInterruptError", 0},
		{"cannot pickle GraphInterrupt", "", 1},
		{"KeyboardInterrupt", "", 1},
		{"GraphInterrupt: ok?\n\nDuring handling of it:\n\nValueError: no checkpointer", "", 1},
		{"GraphInterrupt: ok?", "TypeError", 1},
		{"TimeoutError: no answer", "GraphInterrupt", 1},
	} {
		message, _ := json.Marshal(test.message)
		for format, input := range map[string]string{
			"console": consoleSpan(1, 0, "node", fmt.Sprintf(`"status":{"status_code":"ERROR","description":%s},`+
				`"events":[{"name":"exception","attributes":{"exception.type":%q}}]`, message, test.exceptionType)),
			"Zipkin": fmt.Sprintf(`{"traceId":"a1","id":"b1","timestamp":1,"tags":{"error":"true","otel.status_description":%s,"error.type":%q}}`,
				message, test.exceptionType),
			"flat": fmt.Sprintf(`{"run_id":"r","name":"node","status":"error","error":%s,"error_type":%q}`, message, test.exceptionType),
		} {
			if got := ingesttest.Text(t, input).Snapshot.Totals().Errors; got != test.errors {
				t.Errorf("%s: %q of type %q: %d errors, want %d", format, test.message, test.exceptionType, got, test.errors)
			}
		}
	}
}

func TestAFailureWithoutCountsStays(t *testing.T) {
	const call = `{"model":"gpt-4o","input_tokens":500}`
	for _, test := range []struct {
		input         string
		calls, errors int32
	}{
		{`{"run_id":"r","llm_calls":[` + call + `,{"model":"gpt-4o","error":"timeout"}]}`, 2, 1},
		{`{"run_id":"r","llm_calls":[` + call + `,{"model":"gpt-4o"}]}`, 2, 0},
		{`{"run_id":"r","events":[` + call + `,{"name":"search","success":false},{"name":"note","error":null}]}`, 1, 1},
		{`{"run_id":"r","results":[{"status":503}]}`, 0, 1},
		{call + `{"ts":"2026-10-05T09:00:00Z","model":"gpt-4o","error":"timeout"}`, 2, 1},
		{call + `{"type":"llm_call","model":"gpt-4o","success":false}`, 2, 1},
		{call + `{"model":"gpt-4o","latency_ms":900}`, 2, 0},
		{call + `{"model":"gpt-4o","temperature":1}`, 1, 0},
		{call + `{"type":"agent","model":"gpt-4o","latency_ms":900}`, 1, 0},
		{call + `{"tool":"search","model":"gpt-4o","success":false}`, 1, 1},
		{call + `{"agent":"critic","success":false}`, 1, 1},
		{call + `{"provider":"openai","success":false}`, 1, 1},
		{call + `{"test":"adds up","success":false}`, 1, 0},
		{call + `{"run_id":"r","name":"plan","model":"gpt-4o","success":false}`, 1, 1},
		{call + `{"run_id":"r","level":"warn","model":"gpt-4o","error":"retrying"}`, 1, 0},
	} {
		if got := ingesttest.Text(t, test.input).Snapshot.Totals(); got.Calls != test.calls || got.Errors != test.errors {
			t.Errorf("%s: %d calls and %d errors, want %d and %d", test.input, got.Calls, got.Errors, test.calls, test.errors)
		}
	}
}

func TestAListThatAddsUpToItsRecordHoldsItsCalls(t *testing.T) {
	const details = `"details":[{"model":"a","input_tokens":10,"output_tokens":1},{"model":"b","input_tokens":20,"output_tokens":2}]}`
	for sums, want := range map[string]int32{
		`{"input_tokens":30,"output_tokens":3,`: 2,
		`{"input_tokens":31,"output_tokens":3,`: 1,
		`{"input_tokens":30,"output_tokens":4,`: 1,
	} {
		if got := ingesttest.Text(t, sums+details).Snapshot.Totals().Calls; got != want {
			t.Errorf("%s: %d calls, want %d", sums, got, want)
		}
	}
}

func TestAnMCPCallSeenTwiceIsOne(t *testing.T) {
	const mcp = `,"attributes":{"mcp.method.name":"tools/call"}`
	snapshot := ingesttest.Text(t, strings.Join([]string{
		consoleSpan(1, 0, "execute_tool shop_lookup", statusError),
		consoleSpan(2, 1, "tools/call lookup", statusError+mcp),
		consoleSpan(3, 2, "POST /mcp", statusOK),
		consoleSpan(4, 3, "tools/call lookup", statusError+mcp),
		consoleSpan(5, 4, "tools/call stock", statusOK+mcp),
		consoleSpan(6, 5, "tools/call stock", statusError+mcp),
		consoleSpan(7, 6, "execute_tool stock", statusOK),
		consoleSpan(8, 7, "invoke_agent helper", statusOK),
		consoleSpan(9, 8, "tools/call stock", statusOK+mcp),
	}, "")).Snapshot
	ingesttest.Expect(t, snapshot, `
execute_tool shop_lookup [tool] 58s failed
  tools/call lookup [span] 56s
    POST /mcp [span] 54s
      tools/call lookup [span] 52s
        tools/call stock [tool] 50s
          tools/call stock [span] 48s failed
            execute_tool stock [tool] 46s
              invoke_agent helper [agent] 44s
                tools/call stock [tool] 42s
`)
}

func TestAFailedMCPCallInCodex(t *testing.T) {
	const (
		head = `{"timestamp":"2026-12-15T12:00:00Z","type":"session_meta","payload":{"id":"s1"}}
{"timestamp":"2026-12-15T12:00:00Z","type":"event_msg","payload":{"type":"task_started","turn_id":"t1"}}
{"timestamp":"2026-12-15T12:00:01Z","type":"response_item","payload":{"type":"function_call","name":"shop__lookup","call_id":"c1"}}
{"timestamp":"2026-12-15T12:00:02Z","type":"event_msg","payload":`
		tail = `}
{"timestamp":"2026-12-15T12:00:02Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":"Wall time: 1 s"}}`
		item = `{"type":"item_completed","item":{"type":"McpToolCall","id":"c1","tool":"lookup",`
		end  = `{"type":"mcp_tool_call_end","call_id":"c1","invocation":{"tool":"lookup"},"result":`
	)
	for event, want := range map[string]string{
		item + `"status":"failed"}}`:                              " failed:tool_error",
		item + `"status":"completed","result":{"isError":true}}}`: " failed:tool_error",
		item + `"status":"completed"}}`:                           "",
		end + `{"Err":"no server"}}`:                              " failed:tool_error",
		end + `{"Ok":{"isError":true}}}`:                          " failed:tool_error",
		end + `{"Ok":{"isError":false}}}`:                         "",
	} {
		if got := ingesttest.Outline(ingesttest.Text(t, head+event+tail).Snapshot); !strings.HasSuffix(got, "shop__lookup [tool] 1s"+want+"\n") {
			t.Errorf("%s:\n%s", event, got)
		}
	}
}
