package main

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

func TestHelpFitsASmallTerminal(t *testing.T) {
	root := newRootCommand()
	for _, cmd := range withSubcommands(root) {
		listed := termtext.Spaces(len("  completion  ")) + cmd.Short
		for line := range strings.SplitSeq(listed+"\n"+cmd.Long, "\n") {
			if termtext.Width(line) > 80 && !strings.HasPrefix(line, "https://") {
				t.Errorf("%s: too wide: %s", cmd.Name(), line)
			}
		}
	}
}

func TestFlagsAreWrappedInATerminal(t *testing.T) {
	term := ptytest.Start(t, explorerIn(t.TempDir(), "diff", "--help"), 80, 90)
	term.WaitFor(termtext.Spaces(20) + "TOML FILE, not from")
	expectExit(t, term, 0)
}

func TestAPageIsNotWrittenToATerminal(t *testing.T) {
	term := ptytest.Start(t, explorerIn(folderWith(t, "t.jsonl", supportRequest(t)), "why", "t.jsonl", "--html"), 100, 24)
	term.WaitFor("> why.html")
	expectExit(t, term, exitUsage)
}
