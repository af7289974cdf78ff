package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
	"github.com/tracewalk/tracewalk/internal/minheap"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

var errNoInput = errors.New("no input; name a file, a folder, @runs or @all, pipe one in, or try tracewalk demo")

// stdinIsPiped reports whether standard input is a pipe or a file.
func stdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode()&os.ModeNamedPipe != 0 || info.Mode().IsRegular())
}

// orPipedStdin returns inputs or, if there are none and standard input is piped, that.
func orPipedStdin(inputs []string) []string {
	if len(inputs) == 0 && stdinIsPiped() {
		return []string{"-"}
	}
	return inputs
}

func (o *options) environment(cmd *cobra.Command) ingest.Environment {
	return ingest.Environment{Stdin: cmd.InOrStdin(), Remote: o.remoteOptions(cmd), Since: wantedTime(cmd, "since"), NewestFirst: o.newestFirst}
}

func openInputs(inputs []string, environment ingest.Environment) ([]pipeline.Source, error) {
	var sources []pipeline.Source
	for _, input := range inputs {
		source, err := ingest.Open(input, environment)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// sources opens inputs, or else piped standard input. It adds the servers of --listen and --proxy.
func (o *options) sources(cmd *cobra.Command, inputs []string) ([]pipeline.Source, error) {
	sources, err := openInputs(orPipedStdin(inputs), o.environment(cmd))
	if err != nil {
		return nil, err
	}
	if o.recordPath != "" {
		sources = append(sources, files.IgnoreWrites(o.recordPath))
	}
	for _, s := range o.servers {
		sources = append(sources, s)
	}
	return sources, nil
}

// load reads inputs to their end, and reports their problems on standard error. It
// fails unless there is a trace. It adds the user's prices to how. For a form that is
// passed on, the snapshot is masked.
func (o *options) load(cmd *cobra.Command, inputs []string, how pipeline.Options) (pipeline.Update, error) {
	sources, err := o.sources(cmd, inputs)
	if err != nil {
		return pipeline.Update{}, err
	}
	if len(sources) == 0 {
		return pipeline.Update{}, errNoInput
	}
	return o.loadSources(cmd, sources, how)
}

// loadSources is load for inputs that have been opened.
func (o *options) loadSources(cmd *cobra.Command, sources []pipeline.Source, how pipeline.Options) (pipeline.Update, error) {
	release := minheap.Hold()
	defer release()
	pricer, err := o.pricer()
	if err != nil {
		return pipeline.Update{}, err
	}
	how.Pricer = pricer
	update := ingest.Load(cmd.Context(), how, sources...)
	update.Snapshot = update.Snapshot.Masked(o.output(cmd).Mask())
	printProblems(cmd.ErrOrStderr(), update)
	if update.Err != nil {
		return update, update.Err
	}
	return update, update.NoTraces
}

// shownProblems is how many problems a command prints of records, and how many of whole files.
const shownProblems = 10

// printProblems lists what could not be read. Problems of records and of whole files have
// separate limits, so that many broken records do not hide that a file was given up.
func printProblems(w io.Writer, update pipeline.Update) {
	var ofRecords, ofFiles int
	for _, problem := range update.Problems {
		ofFile := problem.Line == 0
		count := &ofRecords
		if ofFile {
			count = &ofFiles
		}
		if *count == shownProblems {
			continue
		}
		*count++
		// If no trace was found, the command's final error names the files.
		if !ofFile || update.NoTraces == nil {
			fmt.Fprintln(w, "tracewalk:", termtext.Line(problem.String()))
		}
	}
	if more := update.ProblemCount - ofRecords - ofFiles; more > 0 {
		fmt.Fprintf(w, "tracewalk: and %s more\n", wording.Count(more))
	}
	if update.Skipped > 0 {
		fmt.Fprintf(w, "tracewalk: skipped %s\n", wording.Plural(update.Skipped, "record"))
	}
}
