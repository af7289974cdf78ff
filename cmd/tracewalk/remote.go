package main

import (
	"fmt"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/tracewalk/tracewalk/ingest/source/remote"

	"github.com/tracewalk/tracewalk/report/termtext"
)

// minProgressWidth is the least that a line of progress is cut to.
const minProgressWidth = 20

// remoteOptions says how to read URLs. Progress is shown if standard error is a terminal.
func (o *options) remoteOptions() remote.Options {
	settings := remote.Options{Token: os.Getenv("TRACEWALK_TOKEN"), Headers: o.headers}
	if width, _, err := term.GetSize(os.Stderr.Fd()); err == nil {
		settings.Progress = func(line string) {
			fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight, termtext.Clip(line, max(width-1, minProgressWidth)))
		}
	}
	return settings
}

// shownInputs names inputs without the secrets that a URL may hold.
func shownInputs(inputs []string) []string {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		names[i] = remote.Name(input)
	}
	return names
}
