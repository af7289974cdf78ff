//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/tui/ptytest"
)

const usageHeader = "ts,run_id,agent,model,input_tokens,output_tokens,total_s\n"

func usageRow(run, agent string, input int) string {
	return fmt.Sprintf("%s,%s,%s,gpt-4o,%d,%d,1.5\n", time.Now().Format(time.RFC3339), run, agent, input, 50+input%7)
}

func appendTo(tb testing.TB, path, text string) {
	tb.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(text)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func TestLiveWaitsForALedgerAndShowsEachRow(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "usage.csv")
	term := ptytest.Start(t, explorerIn(folder, "usage.csv", "--rule", "max(input_tokens) < 5000"), 80, 24)
	term.WaitFor("waiting for usage.csv")
	appendTo(t, path, usageHeader+usageRow("r1", "planner", 300))
	term.WaitFor("[3 Live]", "r1 · 1 call", "planner", "300→56")
	appendTo(t, path, usageRow("r1", "critic", 900))
	term.WaitFor("r1 · 2 calls", "critic", "75%", "25%")
	term.Type("\r")
	term.WaitFor("[2 Tree]", "r1 › critic › chat gpt-4o")

	bells := strings.Count(term.Output(), "\a")
	appendTo(t, path, usageRow("r1", "critic", 7000))
	term.WaitFor("[2 Tree]", "Rule broken: max(input_tokens) < 5000")
	term.WaitUntil("the bell", func() bool { return strings.Count(term.Output(), "\a") > bells })
	term.Type("q")
	expectExit(t, term, 0)
}

func TestAFileThatHasOnlyBegunIsWaitedFor(t *testing.T) {
	ledger, record := usageHeader+usageRow("r1", "planner", 300), `{"agent": "planner", "input_tokens": 300}`+"\n"
	for _, parts := range [][2]string{
		{ledger[:len(usageHeader)], ledger[len(usageHeader):]}, {ledger[:12], ledger[12:]}, {record[:12], record[12:]},
	} {
		folder := folderWith(t, "log", parts[0])
		term := ptytest.Start(t, explorerIn(folder, "log"), 100, 24)
		term.WaitFor("○ waiting")
		appendTo(t, filepath.Join(folder, "log"), parts[1])
		term.WaitFor("● following", "300")
		term.Type("q")
		expectExit(t, term, 0)
	}
}

func TestLiveShowsTheSettingsWhileItListens(t *testing.T) {
	command := explorerIn(t.TempDir(), "--listen", "--grpc-port", "0", "--http-port", "0", "--record", "off")
	term := ptytest.Start(t, command, 80, 24)
	term.WaitFor("[3 Live]", "● listening", "export OTEL_EXPORTER_OTLP_ENDPOINT=http://", "host.docker.internal")
	term.Type("q")
	expectExit(t, term, 0)
}

func TestDemoPlaysARunAndCleansUp(t *testing.T) {
	folder := t.TempDir()
	command := explorerIn(folder, "demo")
	command.Env = append(command.Env, "TMPDIR="+folder)
	term := ptytest.Start(t, command, 80, 24)
	term.WaitFor("[5 Read]", "kept for 14 days", "This answer is wrong")
	term.Type("o\r")
	term.WaitFor("It first entered in a document", "first   archive/limits-2023.md")
	term.Type("3")
	term.WaitFor("● running · newest run", "planner")
	term.Type("q")
	expectExit(t, term, 0)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// tailing is a running tracewalk tail.
type tailing struct {
	t              *testing.T
	command        *exec.Cmd
	pipe           io.Closer
	stdout, stderr *bufio.Reader
}

func startTail(t *testing.T, folder string, arguments ...string) *tailing {
	command := explorerIn(folder, append([]string{"tail"}, arguments...)...)
	stdout, _ := command.StdoutPipe()
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	// Ending it makes a read that waits in vain fail.
	patience := time.AfterFunc(30*time.Second, func() { _ = command.Process.Kill() })
	t.Cleanup(func() {
		patience.Stop()
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return &tailing{t, command, stdout, bufio.NewReader(stdout), bufio.NewReader(stderr)}
}

func (tail *tailing) expect(from *bufio.Reader, texts ...string) string {
	tail.t.Helper()
	line, err := from.ReadString('\n')
	for _, text := range texts {
		if !strings.Contains(line, text) {
			tail.t.Fatalf("no %q in %q (%v)", text, line, err)
		}
	}
	return line
}

func (tail *tailing) expectCleanEnd() {
	tail.t.Helper()
	said, _ := io.ReadAll(tail.stderr)
	if err := tail.command.Wait(); err != nil || len(said) > 0 {
		tail.t.Errorf("it ended with %v and said %q", err, said)
	}
}

func TestTailKeepsARowsLineWhenItsSpanComes(t *testing.T) {
	folder := t.TempDir()
	tail := startTail(t, folder, "logs", "--json", "--rule", "max(input_tokens) < 5000")
	tail.expect(tail.stderr, "waiting for logs")
	if err := os.Mkdir(filepath.Join(folder, "logs"), 0o700); err != nil {
		t.Fatal(err)
	}
	ledger := filepath.Join(folder, "logs", "usage.csv")
	appendTo(t, ledger, usageHeader+usageRow("r1", "planner", 700))
	var first struct{ ID string }
	if err := json.Unmarshal([]byte(tail.expect(tail.stdout, `"trace_id":"r1"`, `"input_tokens":700`)), &first); err != nil {
		t.Fatal(err)
	}
	appendTo(t, filepath.Join(folder, "logs", "spans"), `{"trace_id":"t1","span_id":"s1","run_id":"r1","input_tokens":700,"output_tokens":50}`+"\n")
	tail.expect(tail.stdout, `"trace_id":"r1","id":"`+first.ID, `"update":true`, `"now":{"trace_id":"t1","id":"s1"}`, `"input_tokens":700`)

	appendTo(t, ledger, "1,2\n"+usageRow("r2", "critic", 7000))
	tail.expect(tail.stdout, `"input_tokens":7000`)
	tail.expect(tail.stderr, "usage.csv:3: the row has 2 cells")
	tail.expect(tail.stderr, "alert: Rule broken", "\a")
	if err := tail.command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	tail.expectCleanEnd()
}

func TestTailEndsQuietlyWhenItsReaderHasGone(t *testing.T) {
	folder := folderWith(t, "usage.csv", usageHeader+usageRow("r1", "planner", 1))
	tail := startTail(t, folder, "usage.csv")
	tail.expect(tail.stdout, "planner")
	_ = tail.pipe.Close()
	appendTo(t, filepath.Join(folder, "usage.csv"), usageRow("r1", "critic", 2))
	tail.expectCleanEnd()
}
