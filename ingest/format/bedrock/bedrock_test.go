package bedrock_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestEveryKindOfEntry(t *testing.T) {
	const head = `{"schemaType":"ModelInvocationLog","timestamp":"2026-09-06T09:00:01Z","requestId":"r","operation":"Call","modelId":"m",`
	const counts = `"input":{"inputTokenCount":500},"output":{"outputTokenCount":9,"outputBodyJson":`
	for rest, want := range map[string]string{
		`"input":{"inputTokenCount":500,"cacheReadInputTokenCount":30,"cacheWriteInputTokenCount":4},"output":{"outputTokenCount":9}}`: "[chat] 534>9",
		`"input":{},"errorCode":"ThrottlingException"}`: "[chat] 0>0 failed:ThrottlingException",

		counts + `{"stopReason":"max_tokens","metrics":{"latencyMs":900},"usage":{"inputTokens":500,"cacheReadInputTokens":30}}}}`: "[chat] 900ms 530>9 length",
		counts + `{"type":"message","model":"m","content":[],"stop_reason":"end_turn",
			"usage":{"input_tokens":500,"output_tokens":9,"cache_read_input_tokens":30}}}}`: "[chat] 530>9 stop",
		counts + `[{"type":"message_delta","delta":{"stop_reason":"tool_use"}},
			{"amazon-bedrock-invocationMetrics":{"invocationLatency":20,"cacheWriteInputTokenCount":4}}]}}`: "[chat] 20ms 504>9 tool_call",
		`"input":{"inputTokenCount":12},"output":{"outputBodyJson":{"embedding":[0.5]}}}`: "[embedding] 12>0",
	} {
		// The second copy adds nothing.
		ingesttest.Expect(t, ingesttest.Text(t, head+rest, head+rest).Snapshot, "Call "+want+"\n")
	}
}
