package flat_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestAnAgentsToolsThatAreLeftOutRaiseADoubt(t *testing.T) {
	const (
		call   = `{"type":"turn.completed","usage":{"input_tokens":100,"output_tokens":5}}` + "\n"
		codex  = `{"type":"event_msg","payload":{"type":"user_message","message":"Hello"}}` + "\n"
		result = `{"role":"tool","content":"no"}` + "\n"
		doubt  = "an agent's tool"
	)
	for log, want := range map[string]string{
		result + call: doubt,
		call + `{"role":"assistant","tool_calls":[{"function":{"name":"ls"}}]}`:     doubt,
		call + `{"type":"item.completed","item":{"type":"command_execution"}}`:      doubt,
		call + `{"type":"user","message":{"content":[{"type":"tool_result"}]}}`:     doubt,
		call + `{"role":"assistant","content":[{"type":"toolCall"}]}`:               doubt,
		call + `{"role":"user","content":"Hello","tool_calls":[]}`:                  "",
		call + `{"trace_id":"t","span_id":"s","type":"tool_call","tool_name":"ls"}`: "",
		codex + result: "", // a stray line among those of a known agent
	} {
		ingesttest.ExpectDoubt(t, log, ingesttest.Text(t, log).Snapshot, want)
	}
}
