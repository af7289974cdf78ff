//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/tui/ptytest"
)

// writeRows writes a token CSV whose rows are a second apart. Row i has i%1000+1 tokens of input.
func writeRows(w io.Writer, rows, rowsPerRun int) error {
	buffered := bufio.NewWriter(w)
	fmt.Fprintln(buffered, "timestamp,run_id,agent,model,input_tokens,output_tokens")
	for i := range rows {
		fmt.Fprintf(buffered, "%d,run-%d,planner,gpt-4o,%d,1\n", 1_791_200_000+i, i/rowsPerRun, i%1000+1)
	}
	return buffered.Flush()
}

func folderWithRows(tb testing.TB, rows, rowsPerRun int) string {
	folder := tb.TempDir()
	file, err := os.Create(filepath.Join(folder, "usage.csv"))
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	if err := writeRows(file, rows, rowsPerRun); err != nil {
		tb.Fatal(err)
	}
	return folder
}

// withLittleMemory leaves a command room for some thousands of spans.
func withLittleMemory(command *exec.Cmd) *exec.Cmd {
	command.Env = append(command.Env, "GOMEMLIMIT=24MiB")
	return command
}

func TestTailPrintsTheSameHistoryWithLittleMemory(t *testing.T) {
	folder := folderWithRows(t, 40_000, 2)
	for _, flags := range []string{"-n 3", "-n all --where input>995", "-n 25 --where input=7 --json", "--trace run-5"} {
		var outputs, warnings [2]bytes.Buffer
		for i := range outputs {
			command := explorerIn(folder, strings.Fields("tail "+flags)...)
			if i == 1 {
				withLittleMemory(command)
			}
			input, err := os.Open(filepath.Join(folder, "usage.csv"))
			if err != nil {
				t.Fatal(err)
			}
			command.Stdin, command.Stdout, command.Stderr = input, &outputs[i], &warnings[i]
			if err := command.Run(); err != nil {
				t.Fatal(err, warnings[i].String())
			}
			_ = input.Close()
		}
		if outputs[0].Len() == 0 || outputs[0].String() != outputs[1].String() {
			t.Errorf("tail %s prints\n%.500s\nwant\n%.500s", flags, &outputs[1], &outputs[0])
		}
		if strings.Contains(warnings[0].String(), "dropped") || !strings.Contains(warnings[1].String(), "dropped") {
			t.Errorf("tail %s warns %q, and with little memory %q", flags, &warnings[0], &warnings[1])
		}
	}
}

func TestACommandRefusesInOneLineWhatItHasNoMemoryFor(t *testing.T) {
	for tooMany, folder := range map[string]string{"spans": folderWithRows(t, 40_000, 1), "groups": folderWithRows(t, 20_000, 100)} {
		command := withLittleMemory(explorerIn(folder, "stats", "usage.csv", "--by", "run,input_tokens"))
		output, _ := command.CombinedOutput()
		isExplained := bytes.Contains(output, []byte(tooMany)) && bytes.Contains(output, []byte("24 MiB"))
		if command.ProcessState.ExitCode() != exitUsage || bytes.Count(output, []byte("\n")) != 1 || !isExplained {
			t.Errorf("%v: %.500s", command.ProcessState, output)
		}
	}
}

func TestExplorerDropsItsOldestSpansAndGoesOnAlerting(t *testing.T) {
	folder := folderWithRows(t, 1, 1)
	term := ptytest.Start(t, withLittleMemory(explorerIn(folder, "usage.csv", "--rule", "sum(output_tokens) < 39990")), 160, 30)
	term.WaitFor("1 call")
	var rows strings.Builder
	_ = writeRows(&rows, 40_000, 2)
	appendTo(t, filepath.Join(folder, "usage.csv"), strings.SplitAfterN(rows.String(), "\n", 3)[2])
	term.WaitFor("run-19999", "sum(output_tokens) < 39990")
	term.Type("1")
	term.WaitFor("dropped from memory, still counted", "40,000 calls", "$50.45")
	term.Type("q")
	expectExit(t, term, 0)
}
