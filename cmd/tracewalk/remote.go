package main

import (
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest/source/remote"
	"github.com/tracewalk/tracewalk/model/query"

	"github.com/tracewalk/tracewalk/report/termtext"
)

// minProgressWidth is the least that a line of progress is cut to.
const minProgressWidth = 20

// remoteOptions says how to read URLs. Progress is shown if standard error is a terminal.
func (o *options) remoteOptions(cmd *cobra.Command) remote.Options {
	settings := remote.Options{Token: os.Getenv("TRACEWALK_TOKEN"), Headers: o.headers}
	settings.Since = wantedTime(cmd, "since")
	settings.Until = wantedTime(cmd, "until")
	settings.Trace, _ = cmd.Flags().GetString("trace")
	if width, _, err := term.GetSize(os.Stderr.Fd()); err == nil {
		settings.Progress = func(line string) {
			fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight, termtext.Clip(line, max(width-1, minProgressWidth)))
		}
	}
	return settings
}

// wantedTime returns the time of --since or --until, so that a source can read less. It is
// zero if the command has no such flag, or none that is valid, which the selector reports.
func wantedTime(cmd *cobra.Command, flag string) time.Time {
	text, _ := cmd.Flags().GetString(flag)
	at, err := query.BoundTime(flag, text, time.Now())
	if text == "" || err != nil {
		return time.Time{}
	}
	return at
}

// shownInputs names inputs without the secrets that a URL may hold.
func shownInputs(inputs []string) []string {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = remote.Name(input)
	}
	return names
}
