package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	samples "github.com/tracewalk/tracewalk/sample-traces"
	"github.com/tracewalk/tracewalk/tui"
)

const demoGreeting = "This answer is wrong. o then enter shows why · 1 all traces · 3 a live run"

func newDemoCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Look around in sample traces, with a simulated run in Live",
		Long: `Look around in sample traces, with a simulated run in Live.

It opens at a wrong answer. Press o and then enter to walk that back to the
document behind it.

The run is written to a temporary folder, which is followed like any other and
removed at the end. When standard output is not a terminal, demo prints the
samples' trees.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.runDemo(cmd) },
	}
	o.addRuleFlag(cmd)
	o.assumed.addFlags(cmd)
	return cmd
}

func (o *options) runDemo(cmd *cobra.Command) (err error) {
	dir, err := os.MkdirTemp("", "tracewalk-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.CopyFS(dir, samples.Files); err != nil {
		return err
	}
	if !stdoutIsTerminal() {
		signal.Ignore(syscall.SIGPIPE) // a closed pipe comes as an error instead, so the folder still goes
		return o.runTree(cmd, []string{dir}, new(selector))
	}
	sources, err := o.sources(cmd, []string{dir})
	if err != nil {
		return err
	}
	play := pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		sink.CaughtUp()
		return samples.PlayRun(ctx, dir, time.Second)
	})
	screen := tui.Options{Inputs: []string{"demo"}, Trace: samples.FirstLook, InRead: true, Welcome: demoGreeting}
	return o.explore(cmd, screen, append(sources, play))
}
