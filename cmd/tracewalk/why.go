package main

import (
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/report"
)

func newWhyCommand(o *options) *cobra.Command {
	var s selector
	limit := limitFlag(5)
	cmd := &cobra.Command{
		Use:   "why INPUT...",
		Short: "Say what went wrong, what came before it, and where the money and time went",
		Long: `Say what went wrong, what came before it, and where the money and time went.

It finds errors, cut-off and filtered answers, tool loops, tripped guardrails and calls
with no usage. For many traces it starts with a summary, then explains the worst.
--where, --since and --until pick the traces that have a matching span.`,
		Example: `  tracewalk why trace.jsonl
  tracewalk why traces/ --where '"a phrase from the answer"'
  tracewalk why traces/ --trace 4bf92f --markdown    a note for a ticket
  tracewalk why @claude --since 1d -n 10`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			selection, _, err := o.loadSelection(cmd, inputs, &s, true)
			if err != nil {
				return err
			}
			set := withLoops(cmd, selection)
			return report.Why(o.output(cmd), set, selection.Snapshot().DoubtsOf(set.Traces...), int(limit))
		},
	}
	s.addFlags(cmd)
	cmd.Flags().VarP(&limit, "limit", "n", "explain the worst `N` traces and N findings of each, or all (JSON and CSV list all)")
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown)
	return cmd
}
