package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/format/flat"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/report/redact"
)

type redactFlags struct {
	selector
	output string
	dryRun bool
}

func newRedactCommand(o *options) *cobra.Command {
	var f redactFlags
	cmd := &cobra.Command{
		Use:   "redact INPUT...",
		Short: "Write a copy that is safe to share, with the same totals",
		Long: `Write a copy that is safe to share, with the same totals.

It keeps names, the ids of traces, spans and requests, counts, timings, settings
and outcomes, and masks user ids. Of a tool's input and result it keeps the size
and a keyed hash, so that loops are still found. All else is left out, unless
--keep names it. Flat JSON lines keep their shape; any other input becomes OTLP
JSON lines.`,
		Example: `  tracewalk redact trace.jsonl --dry-run            what would become of each field
  tracewalk redact trace.jsonl -o safe.jsonl
  tracewalk redact @claude --trace 4f2a --keep error.message`,
		RunE: func(cmd *cobra.Command, inputs []string) error { return o.runRedact(cmd, inputs, &f) },
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "-", "write to this `FILE`, which only you can read")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "list what would become of each field, and write no copy")
	f.addFlags(cmd)
	return cmd
}

func (o *options) runRedact(cmd *cobra.Command, inputs []string, f *redactFlags) error {
	if err := f.parse(); err != nil {
		return err
	}
	if err := ingest.RefuseToOverwrite(f.output, inputs); err != nil {
		return err
	}
	update, err := o.load(cmd, inputs, pipeline.Options{Details: true})
	if err != nil {
		return err
	}
	safe := redact.Copy{Privacy: o.privacy()}
	safe.Selection, err = f.choose(cmd, update.Snapshot)
	if err != nil {
		return err
	}
	if o.content {
		warnIfNoContent(cmd, safe.Selection)
	}
	// Flat lines keep their shape, unless several files have lines that name no trace. Each
	// such file is a trace of its own, and they would run together in the one copy.
	isFlat := slices.Equal(update.Formats, []string{flat.Format.Name}) && !update.Snapshot.HasScores()
	if isFlat && update.FilesWithOwnTraces <= 1 {
		safe.Lines = &redact.Lines{Replay: update.Replay}
	}
	switch {
	case f.dryRun:
		return safe.WriteFates(o.output(cmd))
	case f.output == "-":
		return safe.Write(cmd.OutOrStdout())
	}
	return writePrivateFile(cmd.Context(), f.output, safe.Write)
}
