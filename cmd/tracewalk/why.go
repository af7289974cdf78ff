package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report"
)

func newWhyCommand(o *options) *cobra.Command {
	var s selector
	var origin string
	limit := limitFlag(5)
	cmd := &cobra.Command{
		Use:   "why INPUT...",
		Short: "Say what went wrong, and where the money and time went",
		Long: `Say what went wrong, what came before it, and where the money and time went.

It finds errors, cut-off and filtered answers, tool loops, tripped guardrails
and calls with no usage. For many traces it starts with a summary, then explains
the worst. --where, --since and --until pick the traces that have a matching
span.

With --origin it says instead where a phrase first entered the run: the user,
the system prompt, a document, a tool's result, or a model that was given
nothing with it in. Then it lists the steps that carried it on.`,
		Example: `  tracewalk why trace.jsonl
  tracewalk why traces/ --where '"a phrase from the answer"'
  tracewalk why trace.jsonl --origin 'seven days' --content
  tracewalk why traces/ --trace 4bf92f --markdown    a note for a ticket
  tracewalk why trace.jsonl --html > why.html        a page for a colleague
  tracewalk why @claude --since 1d -n 10`,
		RunE: func(cmd *cobra.Command, inputs []string) error {
			return o.runWhy(cmd, inputs, &s, origin, int(limit))
		},
	}
	s.addFlags(cmd)
	cmd.Flags().VarP(&limit, "limit", "n", "explain the worst `N` traces and N findings of each, or all (JSON and CSV list all)")
	cmd.Flags().StringVar(&origin, "origin", "", "say where a `PHRASE` first entered the run, and what carried it on")
	addMaxCharsFlag(cmd)
	addFormFlags(cmd, report.JSON, report.CSV, report.Markdown, report.HTML)
	return cmd
}

func (o *options) runWhy(cmd *cobra.Command, inputs []string, s *selector, origin string, limit int) error {
	out := o.output(cmd)
	wantsOrigin := cmd.Flags().Changed("origin")
	switch {
	case wantsOrigin && phrase.New(origin).IsEmpty():
		return errors.New("--origin: give a few words from the answer")
	case wantsOrigin && out.Form == report.CSV:
		return errors.New("--origin has no CSV form; use --json")
	}
	selection, _, err := o.loadSelection(cmd, inputs, s, pipeline.Options{Details: true})
	if err != nil {
		return err
	}
	set := withLoops(cmd, selection)
	inquiry := report.Inquiry{Set: set, Selection: selection, Doubts: selection.Snapshot().DoubtsOf(set.Traces...), Limit: limit}
	if wantsOrigin {
		inquiry.Origins, err = conversation.FindOrigins(cmd.Context(), set.Traces, origin)
		if err != nil {
			warn(cmd, "the origin may be missed, since some messages could not be read: "+err.Error())
		}
	}
	return report.Why(cmd.Context(), out, inquiry)
}
