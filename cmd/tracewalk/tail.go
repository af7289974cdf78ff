package main

import (
	"context"
	"fmt"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/memlimit"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report"
)

// tailLimits keep tail small, since it only needs the spans that may still change.
var tailLimits = pipeline.Limits{Memory: 240 << 20, Spans: 100_000, Content: 1 << 30, KeepsContent: true}

func newTailCommand(o *options) *cobra.Command {
	var s selector
	var lines string
	cmd := &cobra.Command{
		Use:   "tail INPUT...",
		Short: "Follow without a screen: a line for each call or failure",
		Long: `Follow without a screen: a line for each finished call or failed span, after the
last 10.

With --json, a later change prints the same trace_id and id again with "update":
true, so the last line of each adds up to the totals. Loops, spikes in tokens
and broken rules in new data ring the bell and go to standard error. It ends on
ctrl+c, or when its inputs are pipes that have ended.`,
		Example: `  tracewalk tail token_usage.csv
  tracewalk tail logs/ -n all --json | jq .cost
  tracewalk tail @claude --where 'cost>0.10'
  tracewalk tail --listen --rule 'sum(tokens) < 200k over 1m'`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runTail(cmd, inputs, &s, lines) },
	}
	cmd.Flags().StringVarP(&lines, "lines", "n", "10", "begin with the last `N` lines, or \"all\"")
	s.addFlags(cmd)
	o.addRuleFlag(cmd)
	o.addListenFlags(cmd)
	addFormFlags(cmd, report.JSON)
	return cmd
}

func (o *options) runTail(cmd *cobra.Command, inputs []string, s *selector, lines string) error {
	history, err := parseLineCount(lines)
	if err != nil {
		return err
	}
	monitor, err := o.newMonitor(cmd, s, history)
	if err != nil {
		return err
	}
	pricer, err := o.pricer()
	if err != nil {
		return err
	}
	sources, err := o.sources(cmd, inputs)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return errNoInput
	}
	// A closed pipe comes as an error instead, so that a recording is closed and named.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	context.AfterFunc(ctx, stop) // a second ctrl+c ends a write that is stuck
	memlimit.Keep(tailLimits.Memory)
	session := ingest.Start(ctx, pipeline.Options{Pricer: pricer, Follow: true, Details: true, Limits: tailLimits}, sources...)
	defer session.Close()

	printer := &tailPrinter{cmd: cmd, inputs: inputs, out: report.Tail{Output: o.output(cmd)}, monitor: monitor, selector: s}
	printer.history.limit = history
	for update := range session.Updates() {
		if err := printer.handle(ctx, update); err != nil {
			return err
		}
	}
	return nil
}

// parseLineCount reads the value of -n.
func parseLineCount(lines string) (int, error) {
	if lines == "all" {
		return live.All, nil
	}
	count, err := strconv.Atoi(lines)
	if err != nil || count < 0 {
		return 0, fmt.Errorf("-n: %q is not a count of lines, or \"all\"", lines)
	}
	return count, nil
}

// newMonitor returns what decides which spans and alerts are new. history is the value of -n.
func (o *options) newMonitor(cmd *cobra.Command, s *selector, history int) (*live.Monitor, error) {
	if err := s.parse(); err != nil {
		return nil, err
	}
	rules, err := o.rules(cmd)
	return live.NewMonitor(live.Options{Filter: s.filter(), History: history, Rules: rules}), err
}
