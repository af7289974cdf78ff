package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/minheap"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report"
)

type sessionsFlags struct {
	since string
	line  bool
}

func newSessionsCommand(o *options) *cobra.Command {
	var f sessionsFlags
	cmd := &cobra.Command{
		Use:   "sessions [INPUT...]",
		Short: "Show what each coding agent is doing, its cost, and your limits",
		Long: `Show today's sessions of coding agents: what each is doing, how full its context
is, whether its cache is warm, and what it has cost. INPUT is @all unless you
name one.

Above them stand the limits that Codex last recorded, and what Claude Code has
spent in its five-hour window. That is spend at list prices, not a quota: its
logs hold none.

--line prints one line for a status bar. As the statusLine command of Claude
Code, it is about the session that runs it, and adds the true limits where
Claude Code passes them on.`,
		Example: `  tracewalk sessions
  tracewalk sessions @claude --since monday --json
  tracewalk sessions --line`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runSessions(cmd, inputs, f) },
	}
	cmd.Flags().StringVar(&f.since, "since", "today", "show the sessions that were active from this `TIME` on: 7d, monday, 2026-10-05")
	cmd.Flags().BoolVar(&f.line, "line", false, "print one line, for a status bar")
	addFormFlags(cmd, report.JSON, report.CSV)
	return cmd
}

func (o *options) runSessions(cmd *cobra.Command, inputs []string, f sessionsFlags) error {
	out := o.output(cmd)
	if f.line && out.Form != report.Text {
		return errors.New("--line and --" + formFlag(out.Form) + " cannot go together; choose one form of output")
	}
	now := time.Now()
	since, err := query.BoundTime("since", f.since, now)
	if err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	wanted := sessions.Options{Now: now, Since: since}
	if f.line {
		return o.printStatusLine(cmd, inputs, wanted)
	}
	if len(inputs) == 0 {
		inputs = []string{ingest.AllStores}
	}
	sources, err := openInputs(inputs, o.boardEnvironment(cmd, wanted))
	if err != nil {
		return err
	}
	update, err := o.loadSources(cmd, sources, boardReading)
	if err != nil {
		return err
	}
	// A log that was named is wanted whatever its age. A store's old logs have not been read.
	wanted.OrLatest = !cmd.Flags().Changed("since") && !slices.ContainsFunc(inputs, ingest.IsStoreName)
	board := sessions.NewBoard(update.Snapshot, wanted)
	if wanted.OrLatest && len(board.Sessions) == 0 {
		warn(cmd, "no coding agent's session is here; for the sessions of other traces, try tracewalk stats --by session")
	}
	return report.Sessions{Board: board, Now: now, Style: out.Style}.Write(out)
}

// boardReading is how a board's input is read. It names a running tool, but not its command,
// and the only details that it needs are Codex's limits, whose logs are never rewritten.
var boardReading = pipeline.Options{Details: true, NoToolTitles: true, AppendOnly: true}

// boardEnvironment has the stores read all that a board needs, and no more.
func (o *options) boardEnvironment(cmd *cobra.Command, wanted sessions.Options) ingest.Environment {
	environment := o.environment(cmd)
	environment.Since = sessions.NeededSince(wanted.Since, wanted.Now)
	return environment
}

// printStatusLine prints a line even if there is nothing to read yet, as when a first session has just begun.
func (o *options) printStatusLine(cmd *cobra.Command, inputs []string, wanted sessions.Options) error {
	release := minheap.Hold()
	defer release()
	pricer, err := o.pricer()
	if err != nil {
		return err
	}
	if len(inputs) == 0 && len(ingest.AgentStores()) > 0 {
		inputs = []string{ingest.AllStores}
	}
	environment := o.boardEnvironment(cmd, wanted)
	// No agent deletes a log that is less than a day old.
	environment.WithoutArchive = !cmd.Flags().Changed("since")
	sources, err := openInputs(inputs, environment)
	if err != nil {
		return err
	}
	awaitStatusLine := func() *sessions.StatusLine { return nil }
	if !slices.Contains(inputs, "-") {
		awaitStatusLine = readStatusLine()
	}
	sources = append(sources, transcriptSource(awaitStatusLine))
	how := boardReading
	how.Pricer = pricer
	update := ingest.Load(cmd.Context(), how, sources...)
	if update.Err != nil {
		return update.Err
	}
	wanted.StatusLine = awaitStatusLine()
	line := report.Sessions{Board: sessions.NewBoard(update.Snapshot, wanted), Now: wanted.Now, Style: statusLineStyle(wanted.StatusLine)}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), line.Line(wanted.StatusLine.Session()))
	return err
}
