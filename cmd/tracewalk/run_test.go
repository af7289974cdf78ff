//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/source/proxy/proxytest"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// runRig is a folder, which is also the home, and a model server to which every SDK's variable leads.
type runRig struct {
	*testing.T
	folder      string
	server      *proxytest.Server
	environment []string
}

func newRunRig(t *testing.T) *runRig {
	server := proxytest.NewServer(t)
	return &runRig{T: t, folder: t.TempDir(), server: server, environment: proxytest.Environment(server.URL)}
}

func (r *runRig) command(arguments ...string) *exec.Cmd {
	command := explorerIn(r.folder, arguments...)
	command.Env = append(command.Env, r.environment...)
	return command
}

// run returns all that tracewalk prints, which must end with this status and hold each text.
func (r *runRig) run(status int, arguments []string, texts ...string) string {
	r.Helper()
	command := r.command(arguments...)
	output, _ := command.CombinedOutput()
	missing := slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(output), text) })
	if got := command.ProcessState.ExitCode(); got != status || missing {
		r.Errorf("%s exits with %d, want %d and %q:\n%s", arguments, got, status, texts, output)
	}
	return string(output)
}

func (r *runRig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.folder, name))
	return string(text)
}

// expectLedger compares the totals of some files with what the server has billed.
func (r *runRig) expectLedger(files ...string) {
	r.Helper()
	output, err := r.command(append([]string{"stats", "--json"}, files...)...).Output()
	var stats struct {
		Totals struct {
			Calls  int `json:"model_calls"`
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		}
	}
	if err != nil || json.Unmarshal(output, &stats) != nil {
		r.Fatalf("%v: %s", err, output)
	}
	calls, input, out, _ := r.server.Totals()
	if got := stats.Totals; got.Calls != calls || got.Input != input || got.Output != out || calls == 0 {
		r.Errorf("%s has %+v, but the ledger has %d calls, %d in, %d out", files, got, calls, input, out)
	}
}

func words(text string) []string { return strings.Fields(text) }

func TestRunRecordsTheCallsAndNothingPrivate(t *testing.T) {
	r := newRunRig(t)
	output := r.run(0, words("run --record run.jsonl test-agent -calls 3"), "tracewalk: test-agent · 3 calls", "recorded, without content, to run.jsonl")
	r.expectLedger("run.jsonl")
	r.run(0, words("tree run.jsonl"), "agent 1", proxytest.Tool)
	if all := output + r.read("run.jsonl"); regexp.MustCompile(agentKey + "|Oslo|" + agentQuestion).MatchString(all) {
		t.Errorf("something private got out:\n%s", all)
	}

	r.run(0, words("run --record full.jsonl --record-content -- test-agent -calls 2"))
	r.run(0, words("tree full.jsonl --content"), agentQuestion, proxytest.Answer)
	if strings.Contains(r.read("full.jsonl"), agentKey) {
		t.Error("the key was recorded")
	}
}

func TestRunCountsAnInstrumentedCallOnce(t *testing.T) {
	for _, spans := range []string{"with-ids", "without-ids"} {
		r := newRunRig(t)
		r.run(0, words("run --record run.jsonl -- test-agent -calls 3 -spans "+spans), "· 3 calls")
		r.run(0, words("tree run.jsonl"), "its own span")
		r.expectLedger("run.jsonl")
		r.run(0, words("redact run.jsonl -o copy.jsonl"))
		r.expectLedger("copy.jsonl")
	}
}

func TestRunEnforcesRulesOnlyIfAsked(t *testing.T) {
	for _, test := range []struct {
		flags  []string
		calls  int
		status int
		said   string
	}{
		{[]string{"--rule", "sum(output_tokens) < 20"}, 6, 0, "alert: Rule broken: sum(output_tokens) < 20"},
		{[]string{"--rule", "sum(output_tokens) < 20", "--enforce"}, 2, 1, `402 {"error":{"code":402,"message":"tracewalk refused this call. Rule broken: sum(output_tokens) < 20.`},
		{[]string{"--rule", "max(calls) < 3", "--enforce"}, 3, 1, "--enforce refused 1 call"},
		{[]string{"--rule", "sum(cost) < 2", "--enforce", "--price", "gpt-4o=0/100000"}, 2, 1, "Rule broken: sum(cost) < 2"},
		{[]string{"--rule", "sum(cost) < 100", "--enforce"}, 6, 0, "holds"},
		{[]string{"--rule", "sum(cost) < 100", "--enforce", "--", "test-agent", "-model", "gpt-6-unlisted"}, 1, 1, "add --price"},
		{[]string{"--rule", "sum(tokens) < 1M", "--enforce", "--", "test-agent", "-stream"}, 1, 1, "gpt-4o answered without token counts"},
		{[]string{"--rule", "sum(tokens) < 1M", "--enforce", "--allow-doubts", "--", "test-agent", "-stream"}, 6, 0, "include_usage"},
	} {
		r := newRunRig(t)
		arguments := append([]string{"run"}, test.flags...)
		if !slices.Contains(arguments, "--") {
			arguments = append(arguments, "test-agent")
		}
		r.run(test.status, append(arguments, "-calls", "6"), test.said)
		if got := len(r.server.Ledger()); got != test.calls {
			t.Errorf("%s let %d calls through, want %d", test.flags, got, test.calls)
		}
	}
}

func TestRunKeepsTheStatusAndSaysWhyNothingCame(t *testing.T) {
	r := newRunRig(t)
	r.run(7, []string{"run", "sh", "-c", "exit 7"}, "no model calls", "fixed address", "tracewalk --proxy ")
	r.run(127, words("run -- no-such-program"), "no such program")
	r.run(126, words("run -- "+os.DevNull), "cannot run")
	r.run(2, words("run"), "no program to run")
	r.run(2, words("run --enforce true"), "--enforce needs a rule")
	r.run(2, words("run --proxy-port 1 true"), "--proxy-port needs --proxy")
	if entries, _ := os.ReadDir(r.folder); len(entries) > 0 {
		t.Errorf("an empty run left %v", entries)
	}
	r.run(137, []string{"run", "--record", "run.jsonl", "sh", "-c", "test-agent && kill -9 $$"}, "failed")
	r.expectLedger("run.jsonl")
}

func TestRunLeavesVariablesAloneThatItCannotStandInFor(t *testing.T) {
	r := newRunRig(t)
	r.environment = append(r.environment, "OTEL_EXPORTER_OTLP_ENDPOINT="+r.server.URL, "OPENAI_BASE_URL=", "ALL_PROXY="+r.server.URL, "no_proxy=a.test")
	if err := os.WriteFile(filepath.Join(r.folder, ".env"), []byte("export OPENAI_BASE_URL='"+r.server.URL+"'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	output := r.run(0, words("run env"), "OPENAI_BASE_URL is set in .env", "\nOPENAI_BASE_URL=\n", "OTEL_EXPORTER_OTLP_ENDPOINT="+r.server.URL, "NO_PROXY=a.test,127.0.0.1")
	if strings.Contains(output, "ANTHROPIC_BASE_URL="+r.server.URL) || strings.Contains(output, "OTLP_PROTOCOL") {
		t.Error(output)
	}
}

func TestRunPassesOnASignalAndOpensNoExplorerThen(t *testing.T) {
	r := newRunRig(t)
	command := r.command(words("run --record run.jsonl test-agent -wait")...)
	term := ptytest.Start(t, command, 100, 30)
	term.WaitFor("waiting")
	// A second pane can read the recording meanwhile.
	term.WaitUntil("the call is recorded", func() bool { return strings.Contains(r.read("run.jsonl"), "output_tokens") })
	r.expectLedger("run.jsonl")
	_ = command.Process.Signal(syscall.SIGTERM)
	expectExit(t, term, 128+int(syscall.SIGTERM))
}

func TestCtrlCEndsTheProgramAndOpensTheExplorerWithContent(t *testing.T) {
	r := newRunRig(t)
	term := ptytest.Start(t, r.command(words("run --content --record run.jsonl test-agent -calls 2 -wait")...), 120, 40)
	term.WaitFor("waiting")
	term.Type("\x03")
	term.WaitFor("agent 1", proxytest.Tool)
	term.Type("G")
	term.WaitFor(proxytest.Answer)
	term.Type("q")
	expectExit(t, term, exitInterrupted)
	r.expectLedger("run.jsonl")
}

func TestRunRestoresTheTerminalAfterACrash(t *testing.T) {
	r := newRunRig(t)
	command := r.command()
	command.Path, _ = exec.LookPath("sh")
	command.Args = []string{"sh", "-c", `before=$(stty -g); tracewalk run sh -c 'stty raw -echo; kill -9 $$'; [ "$before" = "$(stty -g)" ]`}
	expectExit(t, ptytest.Start(t, command, 100, 30), 0)
}

func TestTailProxiesAFixedAddress(t *testing.T) {
	r := newRunRig(t)
	command := r.command("tail", "--proxy", r.server.URL+"/v1", "--proxy-port=0", "--record=tail.jsonl")
	term := ptytest.Start(t, command, 120, 30)
	term.WaitFor("point your program at", "in place of")
	address := regexp.MustCompile(`http://\S+`).FindString(term.Screen())
	response, err := http.Post(address+"/chat/completions", "application/json", strings.NewReader(`{"model":"gpt-4o"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	term.WaitFor("gpt-4o", fmt.Sprint(r.server.Ledger()[0].Input))
	term.Type("\x03")
	expectExit(t, term, 0)
	r.expectLedger("tail.jsonl")
}
