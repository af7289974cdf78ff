package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// bellGap is the least time between two rings of the terminal's bell.
const bellGap = time.Second

// tailPrinter prints what each update brings: spans on standard output, and alerts,
// problems and what is waited for on standard error.
type tailPrinter struct {
	cmd      *cobra.Command
	inputs   []string
	out      report.Tail
	monitor  *live.Monitor
	selector *selector
	history  tailHistory

	begun         bool     // the first update has been printed
	saidWaiting   bool     // the user has been told that there is no trace yet
	shownStatus   []string // the status lines of the last update
	shownProblems int
	shownDoubts   map[string]bool // by their Text
	lastBell      time.Time
}

// handle prints an update, once what the inputs held at the start has been read. It
// returns an error if tail is to end. ctx ends when the user interrupts.
func (t *tailPrinter) handle(ctx context.Context, update pipeline.Update) error {
	if update.Err != nil && !t.begun {
		return update.Err
	}
	interruptedWhileLoading := ctx.Err() != nil && !t.begun && update.History == nil
	if interruptedWhileLoading || !update.Loaded && update.Turnover == nil {
		return nil
	}
	if !update.Loaded {
		return t.crossInHistory(update.Turnover.Masked(t.out.Mask()))
	}
	if update.History != nil {
		// What was there at the start goes first, so that only the rest counts as new.
		history := update
		history.Snapshot = update.History
		history.Turnover = nil
		history.Err = nil
		if err := t.print(history); err != nil {
			return err
		}
	}
	if err := t.print(update); err != nil {
		return err
	}
	if update.NoTraces == nil || ctx.Err() != nil {
		return nil
	}
	if !ingest.WorthWaiting(update, t.inputs) {
		return update.NoTraces
	}
	if !t.saidWaiting && len(update.Status) == 0 {
		t.saidWaiting = true
		warn(t.cmd, "waiting: "+update.NoTraces.Error())
	}
	return nil
}

func (t *tailPrinter) print(update pipeline.Update) error {
	if err := t.printNotes(update); err != nil {
		return err
	}
	if update.Turnover != nil {
		if err := t.printNews(t.monitor.Cross(t.cmd.Context(), update.Turnover.Masked(t.out.Mask()))); err != nil {
			return err
		}
	}
	err := t.printNews(t.monitor.Observe(t.cmd.Context(), update.Snapshot.Masked(t.out.Mask())))
	return cmp.Or(err, update.Err)
}

// crossInHistory takes the lines of spans that are dropped before the history has all been read.
func (t *tailPrinter) crossInHistory(turnover *model.Turnover) error {
	if id := t.selector.trace; id != "" {
		if _, ids := turnover.Before.Masked(nil).Find(id); len(ids) == 1 {
			t.selector.trace = ids[0]
		}
		t.monitor.Only(t.selector.trace)
	}
	changes, err := t.monitor.CrossInHistory(t.cmd.Context(), turnover)
	if err != nil {
		return err
	}
	if t.history.limit == live.All {
		return t.out.Print(changes, time.Now())
	}
	return t.history.add(t.out, changes)
}

// printChanges prints the lines of changes, and with the first of them what is left of the history.
func (t *tailPrinter) printChanges(changes []live.Change) error {
	if len(t.history.lines) == 0 {
		return t.out.Print(changes, time.Now())
	}
	if err := t.history.add(t.out, changes); err != nil {
		return err
	}
	return t.history.flush(t.out.Writer)
}

// printNews prints what the monitor has returned.
func (t *tailPrinter) printNews(news live.Report, err error) error {
	if err != nil {
		return err
	}
	if err := t.printChanges(news.Changes); err != nil {
		return err
	}
	for _, alert := range news.Alerts {
		rings := time.Since(t.lastBell) > bellGap
		if rings {
			t.lastBell = time.Now()
		}
		printAlert(t.cmd, alert, rings)
	}
	return nil
}

// printNotes says what is new on standard error: what is waited for, and what could not be read.
func (t *tailPrinter) printNotes(update pipeline.Update) error {
	for _, line := range update.Status {
		if !slices.Contains(t.shownStatus, line) {
			warn(t.cmd, line)
		}
	}
	if t.begun {
		for _, problem := range update.Problems[t.shownProblems:] {
			warn(t.cmd, termtext.Line(problem.String()))
		}
	} else {
		printProblems(t.cmd.ErrOrStderr(), update)
		if err := cmp.Or(t.chooseTrace(update.Snapshot), t.checkFilter(update)); err != nil {
			return err
		}
	}
	t.printNewDoubts(update.Snapshot)
	t.begun = true
	t.shownStatus = update.Status
	t.shownProblems = len(update.Problems)
	return nil
}

// printNewDoubts says each doubt once, when it is first raised. A skipped record has had a
// line of its own.
func (t *tailPrinter) printNewDoubts(snapshot *model.Snapshot) {
	if t.shownDoubts == nil {
		t.shownDoubts = map[string]bool{}
	}
	for _, doubt := range snapshot.Doubts() {
		if doubt.Kind != record.Skipped && !t.shownDoubts[doubt.Text] {
			t.shownDoubts[doubt.Text] = true
			warnOfDoubt(t.cmd, doubt)
		}
	}
}

// chooseTrace completes the id of --trace from what is there already, or else waits for all of it.
func (t *tailPrinter) chooseTrace(snapshot *model.Snapshot) error {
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
func (t *tailPrinter) checkFilter(update pipeline.Update) error {
	if t.selector.where == nil || update.Snapshot.Len() == 0 {
		return nil
	}
	selection, err := query.All(update.Snapshot).Where(t.cmd.Context(), t.selector.where, nil)
	if err == nil && selection.Warning() != nil {
		warn(t.cmd, selection.Warning().Error()) // what it asks for may yet come
	}
	return err
}
