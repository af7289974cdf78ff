package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
)

type diffFlags struct {
	selector
	filters [2]string // by side, as in sideFlags
	limit   limitFlag
}

// sideFlags names the two sides of a comparison.
var sideFlags = [2]string{"before", "after"}

func newDiffCommand(o *options) *cobra.Command {
	f := diffFlags{limit: 40}
	cmd := &cobra.Command{
		Use:   "diff {BEFORE AFTER | INPUT... --before F --after F}",
		Short: "Compare two sets of traces, step by step",
		Long: `Show what each step's tokens, cost and time did between two sets of traces.

It names the source of input that grew, such as one tool's results.

Steps are matched by their path of names, without the model's name, and compared
as averages per trace. A step that repeats is shown in total and by position.
With one trace a side, it also names the first message in which the runs part.

With --before and --after, a trace goes whole to the side whose filter matches
one of its spans. A trace that both match gives each side only its own matches.`,
		Example: `  tracewalk diff before.jsonl after.jsonl
  tracewalk diff traces/ --before prompt_version:v7 --after prompt_version:v8
  tracewalk diff token_usage.csv --before run:1f3a --after run:9c2e
  tracewalk diff old/ new/ --where agent:writer --markdown`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runDiff(cmd, inputs, &f) },
	}
	f.addFlags(cmd)
	for i, name := range sideFlags {
		cmd.Flags().StringVar(&f.filters[i], name, "", "the traces "+name+" the change, by a `FILTER` on one input")
	}
	cmd.Flags().VarP(&f.limit, "limit", "n", "list the `N` steps that changed most, or all (JSON and CSV list all)")
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown)
	return cmd
}

func (o *options) runDiff(cmd *cobra.Command, inputs []string, f *diffFlags) (err error) {
	var sides [2]analysis.Side
	names := f.filters[:]
	switch {
	case f.filters[0] != "" && f.filters[1] != "":
		sides, err = o.sidesByFilter(cmd, inputs, f)
	case f.filters != [2]string{}:
		return errors.New("--before and --after go together; give a filter for each")
	case len(inputs) != 2:
		return errors.New("diff needs two inputs, BEFORE and AFTER, or one with --before FILTER and --after FILTER")
	case inputs[0] == "-" && inputs[1] == "-":
		return errors.New("standard input can be only one side; use --before and --after to split it")
	default:
		names = shownInputs(inputs)
		sides, err = o.sidesByInput(cmd, inputs, f)
	}
	if err != nil {
		return err
	}
	for i, side := range sides {
		if side.Len() == 0 {
			return fmt.Errorf("nothing to compare: no trace is left on the %s side (%s)", sideFlags[i], names[i])
		}
	}
	out := o.output(cmd)
	mask := out.Mask()
	diff := analysis.Compare(sides[0], sides[1])
	if err := diff.CompareContent(cmd.Context()); err != nil {
		warn(cmd, "some messages could not be read, so the comparison of content is incomplete: "+err.Error())
	}
	return report.Diff(out, diff, mask.Text(names[0]), mask.Text(names[1]), int(f.limit))
}

// sidesByInput gives each input a store of its own, since the two may use the same ids.
func (o *options) sidesByInput(cmd *cobra.Command, inputs []string, f *diffFlags) (sides [2]analysis.Side, err error) {
	for i, input := range inputs {
		selection, _, err := o.loadSelection(cmd, []string{input}, &f.selector, pipeline.Options{Details: true})
		if err != nil {
			return sides, err
		}
		sides[i] = analysis.SideOf(selection)
	}
	return sides, nil
}

// sidesByFilter loads the inputs together, and divides their traces by --before and --after.
func (o *options) sidesByFilter(cmd *cobra.Command, inputs []string, f *diffFlags) (sides [2]analysis.Side, err error) {
	var filters [2]*query.Filter
	for i, text := range f.filters {
		filters[i], err = query.ParseFilter(text, time.Now())
		if err != nil {
			return sides, fmt.Errorf("--%s: %w", sideFlags[i], err)
		}
	}
	within, _, err := o.loadSelection(cmd, inputs, &f.selector, pipeline.Options{Details: true})
	if err != nil {
		return sides, err
	}
	var matched [2]*query.Selection
	for i, filter := range filters {
		wholeTraces := query.Only(within.Snapshot(), within.Traces()...)
		matched[i], err = narrow(cmd, wholeTraces, filter)
		if err != nil {
			return sides, fmt.Errorf("--%s: %w", sideFlags[i], err)
		}
	}
	sides[0], sides[1] = analysis.Split(within, matched[0], matched[1])
	return sides, nil
}
