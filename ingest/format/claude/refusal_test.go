package claude_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestARefusedPlanOrQuestionIsNoFailure(t *testing.T) {
	const refusal = "The user doesn't want to proceed with this tool use."
	for _, c := range []struct{ tool, result, errorType, finish string }{
		{"ExitPlanMode", refusal, "", "declined"},
		{"ExitPlanMode", "The agent proposed a plan that was rejected by the user.", "", "declined"},
		{"AskUserQuestion", refusal, "", "declined"},
		{"AskUserQuestion", "<tool_use_error>questions is missing</tool_use_error>", "tool_error", ""},
		{"Bash", refusal, "denied", ""},
	} {
		log := prompt(1, "Plan it") + asks(2, "m1", use("t1", c.tool, "{}")) + line(3, "user", outcome("t1", c.result, true))
		tool := ingesttest.Text(t, log).Snapshot.Trace(0).Span(2)
		if tool.ErrorType() != c.errorType || tool.Failed() != (c.errorType != "") || tool.FinishWord() != c.finish {
			t.Errorf("%s, %q: failed %v as %q, and finished as %q", c.tool, c.result, tool.Failed(), tool.ErrorType(), tool.FinishWord())
		}
	}
}
