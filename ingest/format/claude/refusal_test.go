package claude_test

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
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

func TestATurnThatTheUserStoppedDoesNotGoOn(t *testing.T) {
	refused := prompt(1, "Plan it") + asks(2, "m1", use("t1", "ExitPlanMode", "{}")) + line(3, "user", outcome("t1", "The user doesn't want to", true))
	watch := model.Watch{Now: time.Date(2026, 10, 5, 14, 1, 0, 0, time.UTC)}
	for log, want := range map[string]bool{refused: true, refused + prompt(3, "[Request interrupted by user for tool use]"): false} {
		a := analysis.Analyse(ingesttest.Text(t, log).Snapshot.Trace(0))
		if got := a.MayGoOn(watch); got != want || a.Verdict().Lead != nil {
			t.Errorf("it may go on: %v, want %v; the verdict is %+v", got, want, a.Verdict())
		}
	}
}
