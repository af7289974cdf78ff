package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
)

type statsFlags struct {
	selector
	by       []string
	measured []string
	order    string
	charts   bool
}

func newStatsCommand(o *options) *cobra.Command {
	var f statsFlags
	cmd := &cobra.Command{
		Use:   "stats INPUT...",
		Short: "Total the calls, tokens, cost, time and problems, in groups",
		Long: `Total the calls, tokens, cost, time and problems, in groups.

--by takes any attribute, or these keys:
  ` + strings.Join(termtext.Wrap(strings.Join(query.LabelNames(), ", "), 76), "\n  "),
		Example: `  tracewalk stats traces/                           totals, by model
  tracewalk stats token_usage.csv --by run,agent --markdown
  tracewalk stats @claude --by day --since 7d
  tracewalk stats traces/ --by tool --where kind:tool --sort errors
  tracewalk stats traces/ scores.csv --by prompt_version --measure score.correct,top_k
  tracewalk stats token_usage.csv --price-as gpt-4o-mini --wh-per-1k 0.05/0.5 --grid 400`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runStats(cmd, inputs, &f) },
	}
	cmd.Flags().StringArrayVar(&f.by, "by", nil, "group by `KEY[,KEY...]` (default model, or name if there is no model call)")
	cmd.Flags().StringSliceVar(&f.measured, "measure", nil, "add the average and percentiles of `KEY[,KEY...]`: a score, or an attribute that holds numbers")
	cmd.Flags().StringVar(&f.order, "sort", "", "sort groups by `ORDER`: "+strings.Join(orderNames(), ", "))
	cmd.Flags().BoolVar(&f.charts, "charts", false, "add latency, time series and input size per call (on for text; also for JSON)")
	f.addFlags(cmd)
	o.assumed.addFlags(cmd)
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown)
	return cmd
}

func orderNames() (names []string) {
	for _, order := range stats.Orders() {
		names = append(names, string(order))
	}
	return names
}

func (o *options) runStats(cmd *cobra.Command, inputs []string, f *statsFlags) error {
	if f.order != "" && !slices.Contains(orderNames(), f.order) {
		return fmt.Errorf("--sort: %q is not one of %s", f.order, strings.Join(orderNames(), ", "))
	}
	assumptions, err := o.assumptions()
	if err != nil {
		return err
	}
	var by stats.Grouping
	if len(f.by) > 0 {
		by, err = stats.ParseGrouping(strings.Join(f.by, ","), time.Local)
		if err != nil {
			return fmt.Errorf("--by: %w", err)
		}
	}
	for _, key := range f.measured {
		metric, err := query.ParseMetric(query.NewToken(strings.TrimSpace(key)))
		if err != nil {
			return fmt.Errorf("--measure: %w", err)
		}
		by.Measured = append(by.Measured, metric)
	}
	how := pipeline.Options{Details: by.ReadsDetails(), NoToolTitles: !by.ReadsDetails() && !by.Has("title")}
	selection, skipped, err := o.loadSelection(cmd, inputs, &f.selector, how)
	if err != nil {
		return err
	}
	if len(f.by) == 0 {
		measured := by.Measured
		by = stats.DefaultGrouping(selection)
		by.Measured = measured
	}
	summary := report.Stats{Skipped: skipped}
	summary.Stats, err = stats.Summarise(cmd.Context(), selection, by, assumptions)
	if err != nil {
		return err
	}
	if summary.TooMany != nil {
		return summary.TooMany
	}
	if err := checkKeys(cmd, summary.Warning, summary.Unread); err != nil {
		return fmt.Errorf("--by: %w", err)
	}
	if len(summary.Unmeasured) > 0 {
		return fmt.Errorf("--measure: %w", summary.Unmeasured[0])
	}
	if f.order != "" {
		summary.Sort(stats.Order(f.order))
	}
	out := o.output(cmd)
	chartsByDefault := out.Form.Row().DrawsCharts && !cmd.Flags().Changed("charts")
	if f.charts || chartsByDefault {
		summary.Charts, err = stats.Chart(cmd.Context(), selection, report.TextFrame(out.Style))
		if err != nil {
			return err
		}
	}
	return summary.Write(out)
}
