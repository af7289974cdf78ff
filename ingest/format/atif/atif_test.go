package atif_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const head = `{"schema_version":"ATIF-v1.7","session_id":"s","agent":{"name":"fixer","model_name":"gpt-4.1"},`

func TestStepsToolsAndSubAgents(t *testing.T) {
	const trajectory = head + `"final_metrics":{"total_prompt_tokens":9999},"steps":[
{"source":"agent","is_copied_context":true,"metrics":{"prompt_tokens":7}},
{"source":"user","message":"go","timestamp":"2026-09-13T10:00:01Z"},
{"source":"agent","timestamp":"2026-09-13T10:00:02Z","metrics":{"prompt_tokens":1000,"completion_tokens":10,"cached_tokens":800,
 "extra":{"cache_creation_input_tokens":100}}},
{"source":"agent","timestamp":"2026-09-13T10:00:03Z","llm_call_count":0,
 "tool_calls":[{"tool_call_id":"c","function_name":"bash","arguments":{"command":"ls"}}]}],
"subagent_trajectories":[{"trajectory_id":"t2","agent":{"name":"helper"},"steps":[
{"source":"agent","timestamp":"2026-09-13T10:00:04Z","model_name":"gpt-4o","metrics":{"prompt_tokens":50}}]}]}`
	snapshot := ingesttest.Text(t, trajectory, trajectory).Snapshot
	ingesttest.Expect(t, snapshot, `
fixer [agent] 3s
  user [turn]
  chat gpt-4.1 [chat] 1000>10
  bash [tool] "ls"
  helper [agent]
    chat gpt-4o [chat] 50>0
`)
	if sum := snapshot.Totals(); sum.Input != 1050 || sum.CacheRead != 800 || sum.CacheWrite != 100 {
		t.Errorf("totals %+v", sum)
	}
}

func TestFinalMetricsCountWhereNoStepHasAny(t *testing.T) {
	const trajectory = head + `"steps":[{"source":"agent"}],"final_metrics":{"total_prompt_tokens":90,"total_completion_tokens":9}}`
	if sum := ingesttest.Text(t, trajectory).Snapshot.Totals(); sum.Calls != 1 || sum.Tokens() != 99 || sum.Unpriced != 0 {
		t.Errorf("totals %+v", sum)
	}
}

func TestRunsThatShareASessionAllCount(t *testing.T) {
	run := func(reply string) string {
		return head + `"steps":[{"source":"user","message":"go"},{"source":"Agent","message":"` + reply + `","metrics":{"prompt_tokens":5}}]}`
	}
	if sum := ingesttest.Text(t, run("yes"), run("no")).Snapshot.Totals(); sum.Calls != 2 {
		t.Errorf("totals %+v", sum)
	}
}
