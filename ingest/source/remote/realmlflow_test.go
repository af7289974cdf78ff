//go:build unix

package remote_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/source/remote"
)

// logTraces is a program that logs some traces of two spans, assesses the last, and prints its id.
const logTraces = `
import mlflow, sys
mlflow.set_experiment("shop")
for _ in range(int(sys.argv[1])):
    with mlflow.start_span("agent", span_type="AGENT") as root:
        mlflow.update_current_trace(metadata={"mlflow.trace.session": "s1"})
        with mlflow.start_span("chat", span_type="CHAT_MODEL") as call:
            call.set_attributes({"mlflow.llm.model": "gpt-4o", "mlflow.chat.tokenUsage": {"input_tokens": 100, "output_tokens": 10}})
judged = mlflow.log_feedback(trace_id=root.trace_id, name="safety", value="yes")
mlflow.override_feedback(trace_id=root.trace_id, assessment_id=judged.assessment_id, value="no", rationale="rude")
mlflow.log_feedback(trace_id=root.trace_id, span_id=call.span_id, name="style", value={"tone": 3})
mlflow.log_expectation(trace_id=root.trace_id, name="facts", value=["30 days"])
print(root.trace_id)
`

func TestRealMLflow(t *testing.T) {
	binary, err := exec.LookPath("mlflow")
	if err != nil {
		t.Skip("mlflow is not on PATH, so nothing is tried against a real MLflow")
	}
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	home := t.TempDir()
	environment := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "MLFLOW_DISABLE_TELEMETRY=true", "MLFLOW_TRACKING_URI=http://" + address}
	server := exec.CommandContext(t.Context(), binary, "server", "--host", host, "--port", port, "--workers", "1", "--backend-store-uri", "sqlite:///m.db")
	server.Dir, server.Env = home, environment
	// The server starts processes of its own, which must end with it.
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	eventually(t, "MLflow to start", func() bool { return isOpen(address) })

	const traces = 510 // more than a page
	program := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(binary), "python"), "-c", logTraces, fmt.Sprint(traces))
	program.Dir, program.Env = home, environment
	printed, err := program.Output()
	if err != nil {
		t.Fatal(err)
	}
	lastID := strings.TrimSpace(string(printed))

	experiment := "http://" + address + "/#/experiments/1/traces"
	for _, c := range []struct {
		query   string
		options remote.Options
		want    int32
	}{
		{want: traces},
		{query: "?startTimeLabel=LAST_HOUR", want: traces},
		{query: "?selectedEvaluationId=" + lastID, want: 1},
		{options: remote.Options{Trace: lastID}, want: 1},
		{options: remote.Options{Until: time.Now().Add(-2 * time.Hour)}, want: 0},
	} {
		update := load(t, experiment+c.query, c.options)
		got := update.Snapshot.Totals()
		if got.Spans != 2*c.want || got.Calls != c.want || got.Input != 100*int64(c.want) || update.Err != nil || doubtsOf(update) != nil {
			t.Errorf("%+v: %+v, %v, %q", c, got, update.Err, doubtsOf(update))
		}
		if c.want > 0 {
			ingesttest.ExpectScores(t, update.Snapshot, `trace: safety fail FAILS "rude"`, "chat: style.tone 3")
		}
		for trace := range update.Snapshot.Traces() {
			if call := trace.Span(1); call.Session() != "s1" || call.Model() != "gpt-4o" {
				t.Fatalf("a call of %q in the session %q", call.Model(), call.Session())
			}
		}
	}
}
