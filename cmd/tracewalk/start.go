package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"

	"github.com/tracewalk/tracewalk/report/wording"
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

// findChoices lists what the start screen offers.
func findChoices(ctx context.Context) []tui.Choice {
	choices := traceFilesHere(ctx)
	if ingest.HasRecordings() {
		choices = append(choices, commandChoice("Recorded earlier", "Your programs' runs", ingest.Recordings))
	}
	for _, store := range ingest.AgentStores() {
		choices = append(choices, commandChoice("Coding agents, read only once picked", store.Tool, store.Input))
	}
	const group = "With no trace at hand"
	return append(choices,
		commandChoice(group, "Look around in the samples", "demo"),
		tui.Choice{Group: group, Name: "See how to trace a program", Note: "tracewalk run -- python agent.py", Arguments: []string{"run", "--help"}},
		commandChoice(group, "Listen for OTLP from an SDK", "--listen"))
}

// commandChoice offers to run tracewalk with one argument, and shows that command.
func commandChoice(group, name, argument string) tui.Choice {
	return tui.Choice{Group: group, Name: name, Note: "tracewalk " + argument, Arguments: []string{argument}}
}

func traceFilesHere(ctx context.Context) (choices []tui.Choice) {
	const (
		group    = "Trace files here"
		maxFiles = 8
	)
	for _, file := range ingest.Nearby(ctx, maxFiles) {
		// The leading dot keeps a name such as "demo" or "-x" from being read as anything else.
		choices = append(choices, tui.Choice{
			Group: group, Name: file.Path, Arguments: []string{"." + string(filepath.Separator) + file.Path},
			Note: strings.Join(file.Formats, ", ") + " · " + wording.DayAndClock(file.Changed.UnixNano()),
		})
	}
	if len(choices) > 1 {
		choices = append(choices, commandChoice(group, "Everything in this folder", "."))
	}
	return choices
}
