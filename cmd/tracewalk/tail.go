package main

import (
	"cmp"
	"context"
	"fmt"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
)

func newTailCommand(o *options) *cobra.Command {
	var s selector
	var lines string
	cmd := &cobra.Command{
		Use:   "tail INPUT...",
		Short: "Follow without a screen: a line for each finished call or failed span",
		Long: `Follow without a screen: a line for each finished call or failed span, after the last 10.

With --json, a later change prints the same trace_id and id again with "update": true, so
the last line of each adds up to the totals. Loops, spikes in tokens and broken rules in
new data ring the bell and go to standard error. It ends on ctrl+c, or when its inputs
are pipes that have ended.`,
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
	monitor, err := o.monitor(cmd, s, lines)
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
	session := ingest.Start(ctx, pipeline.Options{Pricer: pricer, Follow: true, Details: true}, sources...)
	defer session.Close()

	t := &tailer{cmd: cmd, out: report.Tail{Output: o.output(cmd)}, monitor: monitor, selector: s}
	for update := range session.Updates() {
		switch {
		case update.Err != nil && !t.begun:
			return update.Err
		case !update.Loaded, ctx.Err() != nil && !t.begun && update.History == nil:
			continue
		}
		if history := update; update.History != nil {
			history.Snapshot, history.Err = update.History, nil
			if err := t.print(history); err != nil {
				return err
			}
		}
		if err := t.print(update); err != nil {
			return err
		}
		if update.Nothing != nil && ctx.Err() == nil && !ingest.WorthWaiting(update, inputs) {
			return update.Nothing
		} else if update.Nothing != nil && !t.saidWhy && len(update.Status) == 0 && ctx.Err() == nil {
			t.saidWhy = true
			warn(cmd, "waiting: "+update.Nothing.Error())
		}
	}
	return nil
}

func (o *options) monitor(cmd *cobra.Command, s *selector, lines string) (*live.Monitor, error) {
	history, err := strconv.Atoi(lines)
	if lines == "all" {
		history = live.All
	} else if err != nil || history < 0 {
		return nil, fmt.Errorf("-n: %q is not a count of lines, or \"all\"", lines)
	}
	if err := s.parse(); err != nil {
		return nil, err
	}
	rules, err := o.rules(cmd)
	return live.NewMonitor(live.Options{Filter: s.filter(), History: history, Rules: rules}), err
}

// tailer prints what each update brings.
type tailer struct {
	cmd      *cobra.Command
	out      report.Tail
	monitor  *live.Monitor
	selector *selector

	begun    bool
	saidWhy  bool // there are no traces yet
	status   []string
	problems int
	rang     time.Time
}

func (t *tailer) print(update pipeline.Update) error {
	if err := t.printNotes(update); err != nil {
		return err
	}
	news, err := t.monitor.Observe(t.cmd.Context(), update.Snapshot)
	if err != nil {
		return err
	}
	if err := t.out.Print(news.Changes, time.Now()); err != nil {
		return err
	}
	for _, alert := range news.Alerts {
		bell := ""
		if time.Since(t.rang) > time.Second {
			bell, t.rang = "\a", time.Now()
		}
		fmt.Fprintln(t.cmd.ErrOrStderr(), "tracewalk: alert: "+report.Alert(alert)+bell)
	}
	return update.Err
}

// printNotes says what is new on standard error: what is waited for, and what could not be read.
func (t *tailer) printNotes(update pipeline.Update) error {
	for _, line := range update.Status {
		if !slices.Contains(t.status, line) {
			warn(t.cmd, line)
		}
	}
	if t.begun {
		for _, problem := range update.Problems[t.problems:] {
			warn(t.cmd, report.Line(problem.String()))
		}
	} else {
		printProblems(t.cmd.ErrOrStderr(), update)
		if err := cmp.Or(t.chooseTrace(update.Snapshot), t.checkFilter(update)); err != nil {
			return err
		}
	}
	t.begun, t.status, t.problems = true, update.Status, len(update.Problems)
	return nil
}

// chooseTrace completes the id of --trace from what is there already, or else waits for all of it.
func (t *tailer) chooseTrace(snapshot *model.Snapshot) error {
	id := t.selector.trace
	if id == "" {
		return nil
	}
	switch _, ids := snapshot.Find(id); len(ids) {
	case 0:
		warn(t.cmd, fmt.Sprintf("waiting for a trace, run, session or span with the id %q", id))
	case 1:
		id = ids[0]
	default:
		_, err := t.selector.traces(snapshot)
		return err
	}
	t.monitor.Only(id)
	return nil
}

// checkFilter points out a key of --where that looks misspelt, going by what is there already.
func (t *tailer) checkFilter(update pipeline.Update) error {
	if t.selector.where == nil || update.Snapshot.Len() == 0 {
		return nil
	}
	selection, err := query.All(update.Snapshot).Where(t.cmd.Context(), t.selector.where, nil)
	if err == nil && selection.Doubt() != nil {
		warn(t.cmd, selection.Doubt().Error()) // what it asks for may yet come
	}
	return err
}
