package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/query"
)

// version is set by the release build.
var version string

// packagingCommands are added by files that need a build tag, such as man.go.
var packagingCommands []func() *cobra.Command

func newRootCommand() *cobra.Command {
	o := new(options)
	root := &cobra.Command{
		Use:   "tracewalk [INPUT...]",
		Short: "Explore LLM-agent traces: what was said, what failed, what it cost",
		Long: `tracewalk explores LLM-agent traces: what went wrong, what came before it, what
it cost.

INPUT is a file (also gzip or zstd), a folder, - for standard input, an http(s)
URL, @runs for what tracewalk has recorded, or a coding agent's own store:
@claude, @codex, @gemini, @opencode, @copilot, @pi, @qwen or @all. The format
comes from the content. The explorer follows its inputs as they grow.`,
		Example: `  tracewalk demo                          look around in the samples
  tracewalk run -- python agent.py        trace a program, unchanged
  tracewalk trace.jsonl token_usage.csv   explore your files as they grow
  python agent.py | tracewalk             watch what a program prints
  tracewalk --listen                      receive OTLP from an unchanged SDK
  tracewalk why trace.jsonl               what went wrong, in plain words
  tracewalk context trace.jsonl           what the input was spent on
  tracewalk stats @claude --by day        what a coding agent cost`,
		Args:          refuseMistypedCommand,
		Version:       fmt.Sprintf("%s (%s %s/%s)", buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// In "tracewalk stat --by model", the flag is not what is wrong.
		if mistyped := refuseMistypedCommand(cmd, cmd.Flags().Args()); mistyped != nil {
			return mistyped
		}
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	o.addFlags(root)
	o.addExplorer(root)
	o.addListenFlags(root)
	root.AddCommand(
		newDemoCommand(o),
		newRunCommand(o),
		newTreeCommand(o),
		newReadCommand(o),
		newWhyCommand(o),
		newContextCommand(o),
		newStatsCommand(o),
		newSessionsCommand(o),
		newArchiveCommand(o),
		newTailCommand(o),
		newDiffCommand(o),
		newCheckCommand(o),
		newRedactCommand(o),
		newPricesCommand(o),
		newFormatsTopic(),
		newAssistantTopic(),
	)
	for _, newCommand := range packagingCommands {
		root.AddCommand(newCommand())
	}
	addCompletions(root)
	wrapFlagHelp(root)
	return root
}

// refuseMistypedCommand refuses a first input that names no file and is a slip away from
// a command, since the explorer would wait for a file of that name.
func refuseMistypedCommand(cmd *cobra.Command, inputs []string) error {
	if cmd.HasParent() || len(inputs) == 0 {
		return nil
	}
	word := inputs[0]
	followsDashes := cmd.ArgsLenAtDash() == 0
	if followsDashes || !isBareWord(word) {
		return nil
	}
	if _, err := os.Lstat(word); err == nil {
		return nil
	}
	names := []string{"version"}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	meant := query.Closest(word, names)
	switch meant {
	case "":
		return nil
	case "version":
		meant = "--version"
	}
	return fmt.Errorf("%q is no command or file; did you mean tracewalk %s? For a file that is still to come, write ./%[1]s", word, meant)
}

func isBareWord(text string) bool { return strings.TrimFunc(text, unicode.IsLetter) == "" }

// buildVersion is the release's version, or else the one that go build took from the checkout.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}
