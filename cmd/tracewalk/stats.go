package main

import (
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/report"
)

func newStatsCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats INPUT...",
		Short: "Total the tokens, cost and problems",
		RunE: func(cmd *cobra.Command, inputs []string) error {
			update, err := o.load(cmd, inputs, false)
			if err != nil {
				return err
			}
			return report.WriteJSON(cmd.OutOrStdout(), map[string]any{
				"totals": report.NewTotalsJSON(update.Snapshot.Totals()), "skipped_records": update.Skipped,
			})
		},
	}
	cmd.Flags().Bool("json", true, "write JSON")
	return cmd
}
