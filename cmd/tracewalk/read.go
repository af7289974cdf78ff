package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report"
)

func newReadCommand(o *options) *cobra.Command {
	var s selector
	cmd := &cobra.Command{
		Use:   "read INPUT...",
		Short: "Print what was said: each message once, in order",
		Long: `Print what was said: each message once, in order, with its cost and problems.

A session's turns are one conversation, and a sub-agent's part is under the call
that started it. Prompts and answers are whole. System prompts, reasoning,
documents and tools' results are cut to a line, with their size. Given a span's
id, --trace prints that step alone. JSON and Markdown have the text only with
--content.`,
		Example: `  tracewalk read trace.jsonl
  tracewalk read @claude --since 1h
  tracewalk read trace.jsonl --trace a4b66f8c --max-chars all   one call, whole
  tracewalk read trace.jsonl --markdown --content > run.md      a transcript to share`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runRead(cmd, inputs, &s) },
	}
	s.addFlags(cmd)
	addMaxCharsFlag(cmd)
	addFormFlags(cmd, report.JSON, report.Markdown, report.HTML)
	return cmd
}

func (o *options) runRead(cmd *cobra.Command, inputs []string, s *selector) error {
	selection, _, err := o.loadSelection(cmd, inputs, s, pipeline.Options{Details: true})
	if err != nil {
		return err
	}
	if outputForm(cmd) == report.JSON && !o.content {
		warnIfNoContent(cmd, selection) // the other forms say it themselves
	}
	traces := selection.Traces()
	reading := report.Reading{Sought: s.where.Words()}
	reading.Conversations = conversation.Each(cmd.Context(), conversation.Group(traces))
	if spans := selection.Snapshot().FindSpans(s.trace); len(spans) > 0 {
		spans = slices.DeleteFunc(spans, func(span model.Span) bool { return !slices.ContainsFunc(traces, span.Trace().Same) })
		reading.Conversations = conversation.EachOfSpans(cmd.Context(), spans)
	}
	return report.Read(cmd.Context(), o.output(cmd), reading)
}
