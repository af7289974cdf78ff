package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/internal/statefolder"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// recordOff is the value of --record that turns recording off.
const recordOff = "off"

// recordFlags are --record and --record-content, and the recording that they ask for.
type recordFlags struct {
	path      string
	content   bool
	recording *redact.Recording // nil until it is opened, or if there is to be none
}

func (f *recordFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "record", "", "add what is received, redacted, to this `FILE`, or \"off\" (default: a new file in the state folder)")
	flags.BoolVar(&f.content, "record-content", false, "record messages, documents and whole user ids too")
}

// recordsContent reports whether a command was given --record-content.
func recordsContent(cmd *cobra.Command) bool {
	given, _ := cmd.Flags().GetBool("record-content")
	return given
}

// open returns nil if there is to be no recording. --content, which is about the screen, plays no part.
func (f *recordFlags) open(inputs, keep []string) (_ receiver.Recorder, err error) {
	if f.path == recordOff {
		if f.content {
			return nil, errors.New("--record-content does not go with --record off")
		}
		return nil, nil
	}
	f.recording, err = openRecording(f.path, inputs, privacy.Policy{Content: f.content, Keep: keep})
	if err != nil {
		return nil, fmt.Errorf("--record: %w", err)
	}
	return f.recording, nil
}

func openRecording(path string, inputs []string, policy privacy.Policy) (*redact.Recording, error) {
	switch path {
	case "":
		folder, err := statefolder.Path()
		if err != nil {
			return nil, fmt.Errorf("%w; name a file, or off", err)
		}
		return redact.RecordIn(folder, policy), nil
	case "-":
		return nil, errors.New("it takes a file, or off")
	}
	if err := ingest.RefuseToOverwrite(path, inputs); err != nil {
		return nil, err
	}
	return redact.RecordTo(path, policy)
}

// close closes the recording, and tells the user where it is.
func (f *recordFlags) close(cmd *cobra.Command) {
	if f.recording == nil {
		return
	}
	switch path, err := f.recording.Close(); {
	case err != nil:
		warn(cmd, "the recording may be incomplete: "+err.Error())
	case path != "" && f.content:
		warn(cmd, "recorded, with content, to "+path)
	case path != "":
		warn(cmd, "recorded, without content, to "+path)
	}
}
