package main

import (
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
)

func newTreeCommand(o *options) *cobra.Command {
	var s selector
	cmd := &cobra.Command{
		Use:   "tree INPUT...",
		Short: "Print each trace's spans, with their tokens, cost and time",
		Long: `Print each trace's spans, with their tokens, cost and time.

A row sums all below it, and +8.2k is what a tool's result added to the context.
Solid bars are the critical path, and shaded ones ran beside it. ✦ is a call, ⚙
a tool and ≡ a retrieval. A tree that is mostly spans that only pass work on is
shown without them, and says so. JSON and CSV always have every span. With
--where, --since or --until, the spans above a match are kept. --content shows
each message once, at the span where it first appeared, cut as in read.`,
		Example: `  tracewalk tree trace.jsonl
  tracewalk tree traces/ --trace 4bf92f --content    one trace, with its messages
  tracewalk tree traces/ --where finish:length       the way to each cut-off answer
  tracewalk tree traces/ --csv > spans.csv`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runTree(cmd, inputs, &s) },
	}
	s.addFlags(cmd)
	cmd.Flags().Bool("all-spans", false, "also show the spans that only pass work on")
	addMaxCharsFlag(cmd)
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown)
	return cmd
}

func (o *options) runTree(cmd *cobra.Command, inputs []string, s *selector) error {
	out := o.output(cmd)
	out.AllSpans, _ = cmd.Flags().GetBool("all-spans") // false for the commands that lack the flag
	showsFindings := out.Form.Row().ForPeople
	selection, _, err := o.loadSelection(cmd, inputs, s, pipeline.Options{Details: showsFindings || out.Privacy.Reveals()})
	if err != nil {
		return err
	}
	if showsFindings {
		return report.Tree(cmd.Context(), out, selection, withLoops(cmd, selection))
	}
	return report.Tree(cmd.Context(), out, selection, analysis.Set{Traces: selection.Traces()})
}

// withLoops returns the traces that have a selected span, with their loops found.
func withLoops(cmd *cobra.Command, selection *query.Selection) analysis.Set {
	set, err := analysis.NewSet(cmd.Context(), selection.Traces())
	if err != nil {
		warn(cmd, "loops may be missed, since some tool inputs could not be read: "+err.Error())
	}
	return set
}
