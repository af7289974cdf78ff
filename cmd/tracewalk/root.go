package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the release build.
var version string

func newRootCommand() *cobra.Command {
	o := new(options)
	root := &cobra.Command{
		Use:   "tracewalk [INPUT...]",
		Short: "Explore LLM-agent traces: what went wrong, what came before it, what it cost",
		Long: `tracewalk explores LLM-agent traces: what went wrong, what came before it, what it cost.

INPUT is a file (also gzip or zstd), a folder, - for standard input, an http(s) URL,
or @claude, @codex, @gemini or @opencode for that tool's own store. The format comes
from the content. The explorer follows its inputs as they grow.`,
		Example: `  tracewalk demo                          look around in the samples
  tracewalk trace.jsonl token_usage.csv   explore your files, and watch them grow
  python agent.py | tracewalk             watch what a program prints
  tracewalk --listen                      receive OTLP from an unchanged SDK
  tracewalk why trace.jsonl               what went wrong, in plain words
  tracewalk stats @claude --by day        what a coding agent cost`,
		Args:          cobra.ArbitraryArgs,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	o.addFlags(root)
	o.addExplorer(root)
	o.addListenFlags(root)
	root.AddCommand(
		newDemoCommand(o),
		newTreeCommand(o),
		newWhyCommand(o),
		newStatsCommand(o),
		newTailCommand(o),
		newDiffCommand(o),
		newCheckCommand(o),
		newRedactCommand(o),
		newFormatsTopic(),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}
