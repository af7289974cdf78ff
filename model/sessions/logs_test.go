package sessions_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/sessions"
)

// The logs of these tests give their times as lengths of time after noon.
var noon = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)

const second = time.Second

func stamp(at time.Duration) string { return noon.Add(at).Format(time.RFC3339Nano) }

func boardAt(t *testing.T, at time.Duration, logs ...string) *sessions.Board {
	t.Helper()
	now := noon.Add(at)
	return sessions.NewBoard(ingesttest.Text(t, logs...).Snapshot, sessions.Options{Now: now, Since: sessions.Today(now)})
}

func claude(at time.Duration, kind, members string) string {
	return fmt.Sprintf(`{"parentUuid":null,"type":%q,"cwd":"/src/shop","sessionId":"s1","uuid":"u%d","timestamp":%q,%s}`+"\n",
		kind, at.Milliseconds(), stamp(at), members)
}

func inSession(id, log string) string { return strings.ReplaceAll(log, `"s1"`, `"`+id+`"`) }

func inSubAgent(log string) string {
	return strings.ReplaceAll(log, `"parentUuid":null`, `"parentUuid":null,"isSidechain":true,"agentId":"a1"`)
}

func prompt(at time.Duration, text string) string {
	return claude(at, "user", fmt.Sprintf(`"message":{"role":"user","content":%q}`, text))
}

// cached is the usage of a call of 50,000 tokens.
const cached = `"input_tokens":0,"cache_read_input_tokens":49000,"cache_creation_input_tokens":1000`

func reply(at time.Duration, stop, block, usage string) string {
	return claude(at, "assistant", fmt.Sprintf(`"message":{"id":"m%d","model":"claude-haiku-4-5","role":"assistant",`+
		`"content":[%s],"stop_reason":%s,"usage":{%s,"output_tokens":50}}`, at.Milliseconds(), block, stop, usage))
}

const done = `{"type":"text","text":"Done."}`

func answer(at time.Duration) string { return reply(at, `"end_turn"`, done, cached) }

// turn is a prompt with an answer one second later.
func turn(at time.Duration) string { return prompt(at, "Fix it") + answer(at+second) }

func uses(at time.Duration, tool string) string {
	return reply(at, `"tool_use"`, fmt.Sprintf(`{"type":"tool_use","id":"t-%s","name":%[1]q,"input":{"prompt":"Look"}}`, tool), cached)
}

func result(at time.Duration, tool string) string {
	return claude(at, "user", fmt.Sprintf(`"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t-%s","content":"ok"}]}`, tool))
}

func compaction(at time.Duration) string {
	return claude(at, "system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"manual"}`)
}

func codex(at time.Duration, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", stamp(at), kind, payload)
}

// codexTurn begins a session and its turn, in which the model writes a message.
func codexTurn(at time.Duration, id string) string {
	return codex(at, "session_meta", `"id":"`+id+`","cwd":"/src/docs"`) +
		codex(at, "event_msg", `"type":"task_started","turn_id":"turn-`+id+`"`) +
		codex(at, "turn_context", `"model":"gpt-5"`) +
		codex(at+second, "response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]`)
}

const codexCounts = `{"total_token_usage":{"input_tokens":1000,"output_tokens":10},` +
	`"last_token_usage":{"input_tokens":1000,"cached_input_tokens":800,"output_tokens":10},"model_context_window":4000}`

func tokenCount(at time.Duration, info, limits string) string {
	return codex(at, "event_msg", `"type":"token_count","info":`+info+`,"rate_limits":`+limits)
}

// copilotLog gives the input of its two calls only as one sum.
const copilotLog = `{"type":"session.start","data":{"sessionId":"p1"},"id":"e0","timestamp":"2026-10-05T12:00:00Z","parentId":null}
{"type":"user.message","data":{"content":"Fix it"},"id":"e1","timestamp":"2026-10-05T12:00:01Z","parentId":null}
{"type":"assistant.message","data":{"messageId":"m1","model":"gpt-5","outputTokens":5},"id":"e2","timestamp":"2026-10-05T12:00:02Z","parentId":null}
{"type":"assistant.message","data":{"messageId":"m2","model":"gpt-5","outputTokens":5},"id":"e3","timestamp":"2026-10-05T12:00:03Z","parentId":null}
{"type":"session.shutdown","data":{"modelMetrics":{"gpt-5":{"requests":{"count":2},"usage":{"inputTokens":900,"outputTokens":10}}}},"id":"e4","timestamp":"2026-10-05T12:00:04Z","parentId":null}
`
