package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/tokencsv"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui"
	"github.com/tracewalk/tracewalk/tui/view"
)

func stdoutIsTerminal() bool { return term.IsTerminal(os.Stdout.Fd()) }

func noColor() bool { return os.Getenv("NO_COLOR") != "" }

// addExplorer makes the explorer what the root command runs.
func (o *options) addExplorer(root *cobra.Command) {
	var s selector
	s.addFlags(root)
	o.assumed.addFlags(root)
	o.addRuleFlag(root)
	addFormFlags(root, report.JSON, report.CSV, report.Markdown)
	for _, flag := range formFlags {
		root.Flags().Lookup(flag.name).Usage += " as tree does, and open no screen"
	}
	root.RunE = func(cmd *cobra.Command, inputs []string) error { return o.runExplorer(cmd, inputs, &s) }
}

func (o *options) runExplorer(cmd *cobra.Command, inputs []string, s *selector) error {
	if !stdoutIsTerminal() || outputForm(cmd) != report.Text {
		return o.runTree(cmd, inputs, s)
	}
	if err := s.parse(); err != nil {
		return err
	}
	sources, err := o.sources(cmd, inputs)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return offerInputs(cmd)
	}
	if len(inputs) == 0 && stdinIsPiped() || slices.Equal(inputs, []string{"-"}) {
		inputs = []string{"stdin"}
	}
	return o.explore(cmd, tui.Options{Inputs: inputs, Filter: s.filter(), Trace: s.trace}, sources)
}

// explore follows sources in the explorer, until the user quits. Of screen, the
// caller gives only the names of the inputs and, if it matters, the first tab.
func (o *options) explore(cmd *cobra.Command, screen tui.Options, sources []pipeline.Source) error {
	pricer, err := o.pricer()
	if err != nil {
		return err
	}
	if screen.Assumptions, err = o.assumptions(); err != nil {
		return err
	}
	if screen.Rules, err = o.rules(cmd); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	session := ingest.Start(ctx, pipeline.Options{Pricer: pricer, Follow: true, Details: true}, sources...)
	defer session.Close()

	feed := &feed{inputs: screen.Inputs, updates: make(chan tui.Update), ended: make(chan struct{})}
	if o.receiver != nil {
		grpc, http := o.receiver.Ports()
		feed.listening = []string{fmt.Sprint(":", grpc), fmt.Sprint(":", http)}
	}
	go feed.run(ctx, session.Updates())
	screen.Updates, screen.NoColor = feed.updates, noColor()
	screen.Inputs = shownInputs(screen.Inputs)
	screen.Privacy = o.privacy()
	err = onScreen(ctx, func(ctx context.Context) error { return tui.Run(ctx, screen) })
	stop()
	<-feed.ended
	if feed.last.Nothing == nil || o.receiver != nil {
		return err
	}
	printProblems(cmd.ErrOrStderr(), feed.last)
	return cmp.Or(err, feed.last.Nothing)
}

// feed turns a session's updates into the explorer's.
type feed struct {
	inputs    []string
	listening []string
	updates   chan tui.Update
	ended     chan struct{}

	last     pipeline.Update
	problems []string
}

func (f *feed) run(ctx context.Context, updates <-chan pipeline.Update) {
	defer close(f.ended)
	defer close(f.updates)
	defer func() {
		if cause := recover(); cause != nil {
			f.send(ctx, tui.Update{Err: fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())})
		}
	}()
	for update := range updates {
		if f.last = update; !f.send(ctx, f.adapt(update)) {
			return
		}
	}
}

func (f *feed) send(ctx context.Context, update tui.Update) bool {
	select {
	case f.updates <- update:
		return true
	case <-ctx.Done():
		return false
	}
}

func (f *feed) adapt(u pipeline.Update) tui.Update {
	for _, problem := range u.Problems[len(f.problems):] {
		f.problems = append(f.problems, problem.String())
	}
	adapted := tui.Update{Err: u.Err, Status: view.Status{
		Snapshot: u.Snapshot, History: u.History, Read: u.Read, Total: u.Size, Loaded: u.Loaded, Following: !u.Done, Listening: f.listening,
		LedgerOnly: slices.Equal(u.Formats, []string{tokencsv.Format.Name}),
		Sources:    u.Status, Nothing: u.Nothing, Skipped: u.Skipped, Problems: slices.Clip(f.problems),
	}}
	if u.Err == nil && u.Nothing != nil && !ingest.WorthWaiting(u, f.inputs) {
		adapted.Err = u.Nothing
	}
	return adapted
}
