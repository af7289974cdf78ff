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
	"github.com/tracewalk/tracewalk/report"
)

var errNoInput = errors.New("no input; name a file or folder, pipe one in, or try tracewalk demo")

// stdinIsPiped reports whether standard input is a pipe or a file.
func stdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode()&os.ModeNamedPipe != 0 || info.Mode().IsRegular())
}

// sources opens inputs. With none, it takes standard input if that is piped.
func (o *options) sources(cmd *cobra.Command, inputs []string) ([]pipeline.Source, error) {
	if len(inputs) == 0 && stdinIsPiped() {
		inputs = []string{"-"}
	}
	sources := make([]pipeline.Source, len(inputs))
	for i, input := range inputs {
		var err error
		if sources[i], err = ingest.Open(input, ingest.Environment{Stdin: cmd.InOrStdin(), Remote: o.remote()}); err != nil {
			return nil, err
		}
	}
	if o.recordPath != "" {
		sources = append(sources, files.Own(o.recordPath))
	}
	if o.receiver != nil {
		sources = append(sources, o.receiver)
	}
	return sources, nil
}

// load reads inputs to their end, and reports their problems on standard error. It
// fails unless there is a trace. Details lets spans be asked for their attributes,
// which costs memory for pipes and compressed files.
func (o *options) load(cmd *cobra.Command, inputs []string, details bool) (pipeline.Update, error) {
	pricer, err := o.pricer()
	if err != nil {
		return pipeline.Update{}, err
	}
	sources, err := o.sources(cmd, inputs)
	if err != nil {
		return pipeline.Update{}, err
	}
	if len(sources) == 0 {
		return pipeline.Update{}, errNoInput
	}
	update := ingest.Load(cmd.Context(), pipeline.Options{Pricer: pricer, Details: details}, sources...)
	printProblems(cmd.ErrOrStderr(), update)
	if update.Err != nil {
		return update, update.Err
	}
	return update, update.Nothing
}

// shownProblems is how many problems a command prints of records, and how many of whole files.
const shownProblems = 10

func printProblems(w io.Writer, update pipeline.Update) {
	// Broken records must not crowd out that a whole file was given up.
	counts := map[bool]int{}
	more := update.ProblemCount
	for _, problem := range update.Problems {
		whole := problem.Line == 0
		if counts[whole]++; counts[whole] > shownProblems {
			continue
		}
		// With nothing to show, the final error already speaks of whole files.
		if more--; !whole || update.Nothing == nil {
			fmt.Fprintln(w, "tracewalk:", report.Line(problem.String()))
		}
	}
	if more > 0 {
		fmt.Fprintf(w, "tracewalk: and %s more\n", report.Count(more))
	}
	if update.Skipped > 0 {
		fmt.Fprintf(w, "tracewalk: skipped %s\n", report.Plural(update.Skipped, "record"))
	}
}
