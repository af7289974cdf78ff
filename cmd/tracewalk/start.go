package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui"
)

// offerInputs shows the start screen, and then runs what was picked as if it had been typed.
func offerInputs(cmd *cobra.Command) error {
	var choice *tui.Choice
	err := onScreen(cmd.Context(), func(ctx context.Context) (err error) {
		choice, err = tui.Pick(ctx, tui.Options{NoColor: noColor()}, findChoices)
		return err
	})
	if err != nil || choice == nil {
		return err
	}
	root := newRootCommand()
	root.SetArgs(slices.Concat(os.Args[1:], choice.Arguments))
	return root.ExecuteContext(cmd.Context())
}

func findChoices(ctx context.Context) []tui.Choice {
	choices := traceFilesHere(ctx)
	for _, store := range ingest.Stores() {
		choices = append(choices, tui.Choice{
			Group: "Coding agents, read only once picked", Name: store.Tool,
			Note: "tracewalk " + store.Input, Arguments: []string{store.Input},
		})
	}
	return append(choices,
		tui.Choice{Group: "Or", Name: "Look around in the samples", Note: "tracewalk demo", Arguments: []string{"demo"}},
		tui.Choice{Group: "Or", Name: "Listen for OTLP from an SDK", Note: "tracewalk --listen", Arguments: []string{"--listen"}})
}

func traceFilesHere(ctx context.Context) (choices []tui.Choice) {
	const group, offered = "Trace files here", 8
	for _, file := range ingest.Nearby(ctx, offered) {
		// The leading dot keeps a name such as "demo" or "-x" from being read as anything else.
		choices = append(choices, tui.Choice{
			Group: group, Name: file.Path, Arguments: []string{"." + string(filepath.Separator) + file.Path},
			Note: strings.Join(file.Formats, ", ") + " · " + report.DayAndClock(file.Changed.UnixNano()),
		})
	}
	if len(choices) > 1 {
		choices = append(choices, tui.Choice{Group: group, Name: "Everything in this folder", Note: "tracewalk .", Arguments: []string{"."}})
	}
	return choices
}
