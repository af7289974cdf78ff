package main

import (
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report"
)

func newContextCommand(o *options) *cobra.Command {
	var s selector
	limit := limitFlag(3)
	cmd := &cobra.Command{
		Use:   "context INPUT...",
		Short: "Explain the bill: what filled the context, and lost the cache",
		Long: `Explain the bill: what filled the context, and where the cache was lost.

An agent pays for each thing in its context again on every later call. This
ranks the system prompt, the tools' results and the rest by what they cost over
the whole run, lists the calls that lost the prompt cache, and says what a
change would save. Sizes come from the recorded token counts, so no content is
needed. --trace, --where, --since and --until pick traces; what their calls
carried from earlier turns is still named.`,
		Example: `  tracewalk context trace.jsonl
  tracewalk context @claude --since 1d
  tracewalk context trace.jsonl --content           also the line at which a prompt changed
  tracewalk context trace.jsonl -n all              every context, source and loss
  tracewalk context trace.jsonl --html > bill.html  a page for a colleague`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runContext(cmd, inputs, &s, int(limit)) },
	}
	s.addFlags(cmd)
	cmd.Flags().VarP(&limit, "limit", "n", "explain the costliest `N` contexts, or all of them with every row (JSON lists all)")
	addFormFlags(cmd, report.JSON, report.Markdown, report.HTML)
	return cmd
}

func (o *options) runContext(cmd *cobra.Command, inputs []string, s *selector, limit int) error {
	selection, _, err := o.loadSelection(cmd, inputs, s, pipeline.Options{Details: true})
	if err != nil {
		return err
	}
	traces := selection.Traces()
	bill, err := contexts.Read(cmd.Context(), traces)
	if cmd.Context().Err() != nil {
		return err
	}
	if err != nil {
		warn(cmd, "some sources may go unnamed, since their messages could not be read: "+err.Error())
	}
	spending := report.Spending{Bill: bill, Doubts: selection.Snapshot().DoubtsOf(traces...), Limit: limit}
	return report.Context(o.output(cmd), spending)
}
