//go:build unix

package main

import (
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/ncruces/go-sqlite3"

	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// explorerIn returns the program as a command to run in a folder, which is its home too.
func explorerIn(folder string, arguments ...string) *exec.Cmd {
	command := exec.Command("tracewalk", arguments...)
	command.Dir, command.Env = folder, []string{"HOME=" + folder, "PATH=" + os.Getenv("PATH"), "TZ=UTC"}
	return command
}

func folderWith(t *testing.T, name, text string) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func supportRequest(t *testing.T) string {
	text, err := os.ReadFile("../../tui/testdata/support-request.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expectExit(t *testing.T, term *ptytest.Terminal, want int) {
	t.Helper()
	if got := term.Wait(); got != want {
		t.Errorf("exit status %d, want %d; the screen is:\n%s", got, want, term.Screen())
	}
}

func TestExplorerWalksToTheRootAndCopiesANote(t *testing.T) {
	term := ptytest.Start(t, explorerIn(folderWith(t, "t.jsonl", supportRequest(t)), "t.jsonl", "--price", "3/15"), 80, 24)
	term.WaitFor("[2 Tree]", "$0.018150", "span sp1", "● following")
	for _, step := range [][2]string{{"e", "sp4"}, {"e", "sp5"}, {"b", "sp4"}, {"r", "sp1"}, {"\x7f", "sp4"}, {"$", "sp5"}} {
		term.Type(step[0])
		term.WaitFor("span " + step[1])
	}
	term.Type("y")
	clipboard := regexp.MustCompile("\x1b]52;c;([^\a]*)\a")
	term.WaitUntil("the clipboard", func() bool { return clipboard.MatchString(term.Output()) })
	if note, _ := base64.StdEncoding.DecodeString(clipboard.FindStringSubmatch(term.Output())[1]); !strings.Contains(string(note), "cut off") {
		t.Errorf("the note is %q", note)
	}
	term.Resize(20, 5)
	term.WaitFor("▶", "Answer cut off:…")
	term.Type("q")
	expectExit(t, term, 0)
}

func TestExplorerReadsAPipeAndLeavesWhileItIsOpen(t *testing.T) {
	command := explorerIn(t.TempDir())
	pipe, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	term := ptytest.Start(t, command, 100, 24)
	if _, err := pipe.Write([]byte(supportRequest(t) + "{\"span_id\": broken}\n")); err != nil {
		t.Fatal(err)
	}
	term.WaitFor("stdin", "Answer cut off", "1 doubt")
	term.Type("!")
	term.WaitFor("stdin:9:")
	term.Type("\x03")
	expectExit(t, term, 0)
}

func TestExplorerRestoresTheTerminalOnASignal(t *testing.T) {
	// Under nohup, a child would inherit that SIGHUP is ignored, unless this process handles it.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for _, sent := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT} {
		command := explorerIn(folderWith(t, "t.jsonl", supportRequest(t)), "t.jsonl")
		term := ptytest.Start(t, command, 80, 24)
		term.WaitFor("span sp1")
		if err := command.Process.Signal(sent); err != nil {
			t.Fatal(err)
		}
		expectExit(t, term, exitSignalled+int(sent))
	}
}

func TestSuspendingWithNoShellToResumeItGoesOn(t *testing.T) {
	term := ptytest.Start(t, explorerIn(folderWith(t, "t.jsonl", supportRequest(t)), "t.jsonl"), 80, 24)
	term.WaitFor("span sp1")
	term.Type("\x1a")
	term.WaitUntil("the screen to come back", func() bool { return strings.Count(term.Output(), ansi.SetModeAltScreenSaveCursor) > 1 })
	term.Type("e")
	term.WaitFor("span sp4")
	term.Type("q")
	expectExit(t, term, 0)
}

func TestExplorerIsSuspendedAndResumedByAShell(t *testing.T) {
	shell := exec.Command("sh", "-m", "-c", `before=$(stty -g); tracewalk t.jsonl
		[ "$(stty -g)" = "$before" ] && echo "as it was"; read line; fg && [ "$(stty -g)" = "$before" ]`)
	explorer := explorerIn(folderWith(t, "t.jsonl", supportRequest(t)))
	shell.Dir, shell.Env = explorer.Dir, explorer.Env
	term := ptytest.Start(t, shell, 80, 24)
	term.WaitFor("span sp1")
	term.Type("\x1a")
	term.WaitFor("as it was")
	term.Type("\r")
	term.WaitFor("span sp1")
	term.Type("q")
	expectExit(t, term, 0)
}

func TestExplorerWaitsForALogThatHasOnlyPrintsSoFar(t *testing.T) {
	folder := folderWith(t, "agent.log", "Starting the agent\n")
	term := ptytest.Start(t, explorerIn(folder, "agent.log"), 100, 24)
	term.WaitFor("○ waiting", "agent.log: no traces in it")
	if err := os.WriteFile(filepath.Join(folder, "agent.log"), []byte("Starting the agent\n"+supportRequest(t)), 0o600); err != nil {
		t.Fatal(err)
	}
	term.WaitFor("Answer cut off")
	term.Type("q")
	expectExit(t, term, 0)
}

func TestExplorerRefusesAnOldFileThatHoldsNoTraces(t *testing.T) {
	folder, old := folderWith(t, "notes.txt", "milk\neggs\n"), time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(folder, "notes.txt"), old, old); err != nil {
		t.Fatal(err)
	}
	term := ptytest.Start(t, explorerIn(folder, "notes.txt"), 200, 24)
	expectExit(t, term, exitUsage)
	term.WaitFor("tracewalk: notes.txt")
}

func TestExplorerWaitsForAnEmptyFileAndSaysSoOnLeaving(t *testing.T) {
	term := ptytest.Start(t, explorerIn(folderWith(t, "t.jsonl", ""), "t.jsonl"), 100, 24)
	term.WaitFor("○ waiting", "t.jsonl", "empty")
	term.Type("q")
	expectExit(t, term, exitUsage)
	term.WaitFor("tracewalk: t.jsonl")
}

func TestStartScreenOpensAFileThatItFound(t *testing.T) {
	folder := folderWith(t, "demo", supportRequest(t))
	if err := os.MkdirAll(filepath.Join(folder, ".claude", "projects"), 0o700); err != nil {
		t.Fatal(err)
	}
	term := ptytest.Start(t, explorerIn(folder, "--price", "3/15"), 80, 24)
	term.WaitFor("▶ demo", "tracewalk @claude", "tracewalk demo", "tracewalk --listen")
	term.Type("\r")
	term.WaitFor("$0.018150")
	term.Type("q")
	expectExit(t, term, 0)
}

func TestStartScreenOffersOnlyADatabaseOfTraces(t *testing.T) {
	folder := t.TempDir()
	for name, script := range map[string]string{
		"shop.db": `CREATE TABLE orders(id)`,
		"agent.db": `CREATE TABLE session(id, parent_id, directory, version, time_created, time_updated);
			CREATE TABLE message(id, session_id, time_created, time_updated, data);
			CREATE TABLE part(id, message_id, session_id, time_created, time_updated, data);
			INSERT INTO session VALUES ('ses_1', NULL, '/src/shop', '1.4.0', 1, 1);
			INSERT INTO message VALUES ('msg_1', 'ses_1', 1, 1, '{"role":"assistant","modelID":"gpt-4o","tokens":{"input":5,"output":2}}')`,
	} {
		conn, err := sqlite3.Open(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(conn.Exec(script), conn.Close()); err != nil {
			t.Fatal(err)
		}
	}
	term := ptytest.Start(t, explorerIn(folder), 80, 24)
	term.WaitFor("▶ agent.db", "OpenCode")
	if strings.Contains(term.Screen(), "shop.db") {
		t.Errorf("the screen is:\n%s", term.Screen())
	}
	term.Type("q")
	expectExit(t, term, 0)
}
