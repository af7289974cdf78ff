package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/price/list"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

func newPricesCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prices [MODEL]",
		Short: "Show what a model charges, or fetch the newest prices",
		Long: `Show the rates that a call to MODEL would get, and where they come from. MODEL
may be PROVIDER/MODEL. With no MODEL, say which price lists are in use.`,
		Example: `  tracewalk prices claude-opus-5-6
  tracewalk prices groq/llama-3.3-70b-versatile
  tracewalk prices update`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				return describePriceLists(cmd)
			}
			return o.runPrices(cmd, names[0])
		},
	}
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown)
	cmd.AddCommand(newPricesUpdateCommand())
	return cmd
}

func (o *options) runPrices(cmd *cobra.Command, name string) error {
	pricer, err := o.pricer()
	if err != nil {
		return err
	}
	sheet, ok := pricer.Sheet(name)
	if !ok {
		return fmt.Errorf("no price for %q; for an open model write PROVIDER/MODEL, or add %s%s",
			name, wording.PriceFlag(name), wording.OrUpdatePrices)
	}
	return report.Prices(o.output(cmd), sheet)
}

func describePriceLists(cmd *cobra.Command) error {
	if outputForm(cmd) != report.Text {
		return errors.New("name a model, as in tracewalk prices gpt-4o --json")
	}
	text := "Built in: " + list.BuiltIn().String() + "\n"
	if path, err := updatedPricesPath(); err == nil {
		switch updated, err := price.OpenUpdate(path); {
		case err != nil:
			text += fmt.Sprintf("Not used: %s, because %v\n", path, err)
		case updated != nil:
			text = fmt.Sprintf("Fetched:  %s, in %s\n%s", updated, path, text)
		}
	}
	text += "tracewalk prices MODEL shows a model's rates, and tracewalk prices update fetches the newest."
	_, err := fmt.Fprintln(cmd.OutOrStdout(), termtext.Lines(text))
	return err
}
