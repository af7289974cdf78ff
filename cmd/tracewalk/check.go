package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report"
)

type checkFlags struct {
	selector
	allowDoubts bool
}

func newCheckCommand(o *options) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check INPUT... --rule RULE...",
		Short: "Check that traces meet their targets, for CI",
		Long: `Check that traces meet their targets. A rule says what must hold:

  p50|p95|p99|max|min|avg|sum(METRIC) < LIMIT [over TIME] [where FILTER]
  error_rate|length_rate|filtered_rate < RATE [over TIME] [where FILTER]

METRIC is duration, cost, tokens, input_tokens, output_tokens, calls or errors.
It is that of whole traces, or of the spans that "where" or --where selects. It
may also be score.NAME, where pass counts as 1 and fail as 0, or any attribute
that holds a number. Without --rule, the rules come from the config file.

The exit status is 0 if all rules hold, 1 if one is broken, and 2 if one cannot
be measured or a doubt bears on its figure, as a skipped record does on all of
them.`,
		Example: `  tracewalk check traces/ --rule 'p95(duration) < 2s' --rule 'error_rate < 0.1%'
  tracewalk check traces/ --rule 'p95(duration) < 500ms where name:retrieve'
  tracewalk check traces/ scores.csv --rule 'avg(score.correct) >= 90%'
  tracewalk check db.jsonl --rule 'p95(db_latency_ms) < 400'
  tracewalk check token_usage.csv --rule 'sum(tokens) < 200k over 1m'`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runCheck(cmd, inputs, &flags) },
	}
	o.addRuleFlag(cmd)
	cmd.Flags().BoolVar(&flags.allowDoubts, "allow-doubts", false, "let a rule hold although a doubt bears on its figure")
	flags.addFlags(cmd)
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown)
	return cmd
}

func (o *options) runCheck(cmd *cobra.Command, inputs []string, flags *checkFlags) error {
	rules, err := o.rules(cmd)
	if err != nil {
		return err
	}
	if len(rules) == 0 {
		return errors.New("no rule to check; give one with --rule 'p95(duration) < 2s', or list rules in tracewalk.toml")
	}
	if err := flags.parse(); err != nil {
		return err
	}
	for i, r := range rules {
		rules[i] = r.Where(flags.where)
	}
	update, err := o.load(cmd, inputs, pipeline.Options{Details: slices.ContainsFunc(rules, (*rule.Rule).ReadsDetails)})
	if err != nil {
		return err
	}
	within, err := flags.traces(update.Snapshot)
	if err != nil {
		return err
	}
	within, err = narrow(cmd, within, flags.period)
	if err != nil {
		return err
	}
	checked := report.Check{Doubts: within.Doubts(), Skipped: update.Skipped}
	for _, r := range rules {
		result, err := r.Check(cmd.Context(), within)
		if err != nil {
			return err
		}
		if err := checkKeys(cmd, result.Warning, result.Unread); err != nil {
			return fmt.Errorf("--rule: %w", err)
		}
		if flags.allowDoubts {
			result = result.AllowDoubts()
		}
		checked.Add(result)
	}
	// The status matters more than the report, so a closed pipe does not hide it.
	err = checked.Write(o.output(cmd))
	switch rule.WorstOutcome(checked.Results) {
	case rule.Broken:
		return exitError(exitBroken)
	case rule.Unmeasured, rule.Doubted:
		return exitError(exitUsage)
	default:
		return err
	}
}
