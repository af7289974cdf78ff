package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui"
)

// addExplorer makes the explorer what the root command runs.
func (o *options) addExplorer(root *cobra.Command) {
	var s selector
	s.addFlags(root)
	o.assumed.addFlags(root)
	o.addRuleFlag(root)
	forms := []report.Form{report.JSON, report.CSV, report.Markdown}
	addFormFlags(root, forms...)
	for _, form := range forms {
		root.Flags().Lookup(formFlag(form)).Usage += " as tree does, and open no screen"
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
	o.newestFirst = true
	sources, err := o.sources(cmd, inputs)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return offerInputs(cmd)
	}
	if slices.Equal(orPipedStdin(inputs), []string{"-"}) {
		inputs = []string{"stdin"}
	}
	return o.explore(cmd, tui.Options{Inputs: inputs, Filter: s.filter(), Trace: s.trace}, sources)
}

// keyThreads is how many threads the explorer adds to those that load. With every thread
// busy loading, a key press would queue at each goroutine on its way to the screen. With
// spare ones it does not, because the system runs a thread that was idle first.
const keyThreads = 3

// explore follows sources in the explorer, until the user quits. Of screen, the
// caller gives only the names of the inputs and what to open first.
func (o *options) explore(cmd *cobra.Command, screen tui.Options, sources []pipeline.Source) error {
	pricer, err := o.pricer()
	if err != nil {
		return err
	}
	screen.Assumptions, err = o.assumptions()
	if err != nil {
		return err
	}
	screen.Rules, err = o.rules(cmd)
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(parallel.Cores() + keyThreads)
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	session := ingest.Start(ctx, pipeline.Options{Pricer: pricer, Follow: true, Details: true}, sources...)
	defer session.Close()
	screen.ContentUnrecorded = len(o.servers) > 0 && !recordsContent(cmd)
	last, err := o.runScreen(ctx, cmd, stop, screen, session.Updates())
	// If no trace was found, say why now that the screen is gone. For a server that is no failure.
	if last.NoTraces == nil || len(o.servers) > 0 {
		return err
	}
	printProblems(cmd.ErrOrStderr(), last)
	return cmp.Or(err, last.NoTraces)
}

// runScreen runs the explorer on some updates until the user quits, and returns the last that it took.
// It calls stop, which must end both ctx and the updates.
func (o *options) runScreen(
	ctx context.Context, cmd *cobra.Command, stop func(), screen tui.Options, updates <-chan pipeline.Update,
) (pipeline.Update, error) {
	feed := newExplorerFeed(screen.Inputs)
	for _, port := range o.ports {
		feed.listening = append(feed.listening, fmt.Sprint(":", port))
	}
	go feed.run(ctx, updates)
	screen.Updates = feed.updates
	screen.NoColor = noColor()
	screen.Inputs = shownInputs(screen.Inputs)
	screen.Privacy = o.privacy()
	var saved saver
	defer saved.close(cmd)
	screen.Save = saved.save
	err := onScreen(ctx, func(ctx context.Context) error { return tui.Run(ctx, screen) })
	stop()
	<-feed.ended
	return feed.last, err
}
