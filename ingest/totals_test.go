package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestCountsOfAFurtherCallRaiseADoubt(t *testing.T) {
	for _, c := range []struct {
		columns, cells string
		doubts         int
	}{
		{"judge_input_tokens", "700", 1},
		{"judge_input_tokens,judge_output_tokens,judge_cost", "700,9,0.01", 3},
		{"b_prompt_tokens,b_completion_tokens", "700,9", 2},
		{"judge_input_tokens,judge_output_tokens", "0,", 0},
		{"judge_input_tokens", "1000", 0},
		{"question_tokens", "12", 0},
		{"b_prompt_tokens,c_completion_tokens", "700,9", 0},
		{"b_prompt_tokens,b_completion_tokens", "990,50", 0},
		{"estimated_input_tokens,estimated_output_tokens", "990,60", 0},
	} {
		text := fmt.Sprintf("model,input_tokens,output_tokens,cost,%s\ngpt-4o,1000,50,0.1,%s\n", c.columns, c.cells)
		if doubts := ingesttest.Text(t, text).Snapshot.Doubts(); len(doubts) != c.doubts {
			t.Errorf("%s with %s: %v", c.columns, c.cells, doubts)
		}
	}
	line := `{"model":"gpt-4o","input_tokens":1000,"output_tokens":50,"grader_tokens":700}`
	ingesttest.ExpectDoubt(t, "JSON", ingesttest.Text(t, line).Snapshot, `"grader_tokens" is not read, and seems`)
}

func TestCountsThatOnlyRiseRaiseADoubt(t *testing.T) {
	const (
		rising = "a,1200,80 a,2450,210 a,3900,260 a,5600,410 a,7450,470"
		doubt  = "running totals"
	)
	for _, c := range []struct{ name, rows, doubt string }{
		{"five calls", rising, doubt},
		{"one is logged twice", "a,1200,80 " + rising, doubt},
		{"a fresh start", rising + " a,900,40 a,2000,90", doubt},
		{"two counters", "a,100,10 b,5000,900 a,230,25 b,9000,1500 a,390,31 b,16000,2600 a,600,52", doubt},
		{"four calls", "a,1200,80 a,2450,210 a,3900,260 a,5600,410", ""},
		{"an output falls", rising + " a,9000,30", ""},
		{"a fall soon after a fresh start", rising + " a,900,40 a,800,30", ""},
		{"a conversation", "a,5000,80 a,5100,210 a,5400,260 a,5700,410 a,6200,470", ""},
		{"outputs that hardly grow", "a,1200,80 a,2450,81 a,3900,85 a,5600,87 a,7450,93", ""},
		{"a series", "a,100,10 a,200,20 a,300,30 a,400,40 a,500,50", ""},
	} {
		csv := "agent,input_tokens,output_tokens\n"
		var lines string
		for row := range strings.FieldsSeq(c.rows) {
			cells := strings.Split(row, ",")
			csv += row + "\n"
			lines += fmt.Sprintf(`{"agent":%q,"input_tokens":%s,"output_tokens":%s}`+"\n", cells[0], cells[1], cells[2])
		}
		ingesttest.ExpectDoubt(t, c.name+" in CSV", ingesttest.Text(t, csv).Snapshot, c.doubt)
		ingesttest.ExpectDoubt(t, c.name+" in JSON", ingesttest.Text(t, lines).Snapshot, c.doubt)
	}
}

func TestAnAgentsUnknownLineWithCountsRaisesADoubt(t *testing.T) {
	const (
		entry = `{"id":"e1","parentId":"e0","timestamp":"2026-09-01T10:00:01Z",%s}`
		pi    = `{"type":"session","id":"s1","timestamp":"2026-09-01T10:00:00Z","cwd":"/src"}` + "\n" +
			`{"type":"message","id":"e0","parentId":null,"timestamp":"2026-09-01T10:00:00Z","message":{"role":"user","content":"Hi"}}` + "\n" + entry
		copilot = `{"type":"user.message","data":{"content":"Hi"},"id":"e0","timestamp":"2026-09-01T10:00:00Z","parentId":null}` + "\n" + entry
		qwen    = `{"uuid":"q0","parentUuid":null,"sessionId":"s1","type":"user","message":{"parts":[{"text":"Hi"}]}}` + "\n" +
			`{"uuid":"q1","parentUuid":"q0","sessionId":"s1",%s}`
		doubt = "unknown type"
	)
	for _, c := range []struct{ log, members, doubt string }{
		{pi, `"type":"review","usage":{"input":900,"output":20}`, doubt},
		{pi, `"type":"review","message":{"usage":{"input":900,"output":20}}`, doubt},
		{pi, `"type":"message","message":{"role":"advisor","usage":{"input":900,"output":20}}`, doubt},
		{pi, `"type":"message","message":{"role":"bashExecution","output":"ok","exitCode":1}`, ""},
		{pi, `"type":"model_change","modelId":"gpt-5"`, ""},
		{copilot, `"type":"assistant.review","data":{"inputTokens":900}`, doubt},
		{copilot, `"type":"model.call","data":{"usage":{"inputTokens":900,"outputTokens":20}}`, doubt},
		{copilot, `"type":"model.call","data":{"inputTokens":900,"outputTokens":20}`, doubt},
		{copilot, `"type":"assistant.usage","data":{"inputTokens":900}`, ""},
		{copilot, `"type":"session.model_change","data":{"maxOutputTokens":900}`, ""},
		{qwen, `"type":"review","usageMetadata":{"promptTokenCount":900}`, doubt},
		{qwen, `"type":"system","subtype":"recap","systemPayload":{"usageMetadata":{"promptTokenCount":900}}`, doubt},
		{qwen, `"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.recap","input_token_count":900}}`, doubt},
		{qwen, `"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.tool_call","duration_ms":9}}`, ""},
	} {
		ingesttest.ExpectDoubt(t, c.members, ingesttest.Text(t, fmt.Sprintf(c.log, c.members)).Snapshot, c.doubt)
	}
}
