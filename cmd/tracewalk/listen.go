package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// recordOff is the value of --record that turns recording off.
const recordOff = "off"

// listenFlags are --listen and the flags that go with it.
type listenFlags struct {
	receiver.Options
	record        string
	recordContent bool
}

// addListenFlags lets a command that follows its inputs receive OTLP too. While its
// RunE runs, o.receiver is one more of its sources.
func (o *options) addListenFlags(cmd *cobra.Command) {
	f := new(listenFlags)
	flags := cmd.Flags()
	flags.StringVar(&f.Host, "listen", "", "receive OTLP over gRPC and HTTP, on loopback or, with --listen=HOST, on `HOST`")
	flags.Lookup("listen").NoOptDefVal = receiver.Loopback
	flags.IntVar(&f.GRPCPort, "grpc-port", receiver.DefaultGRPCPort, "with --listen, the `PORT` for gRPC; 0 is any free one")
	flags.IntVar(&f.HTTPPort, "http-port", receiver.DefaultHTTPPort, "with --listen, the `PORT` for HTTP; 0 is any free one")
	flags.StringVar(&f.record, "record", "", "add what is received, redacted, to this `FILE`, or \"off\" (default: a new file in the state folder)")
	flags.BoolVar(&f.recordContent, "record-content", false, "record messages, documents and whole user ids too")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		if err := f.check(cmd, inputs); err != nil {
			return err
		}
		if f.Host == "" {
			return run(cmd, inputs)
		}
		recording, err := f.recording(inputs, o.keep)
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		if recording != nil {
			f.Recorder = recording
			defer f.closeRecording(cmd, recording)
		}
		if f.record != recordOff {
			o.recordPath = f.record
		}
		o.receiver, err = receiver.Listen(f.Options)
		if err != nil {
			return err
		}
		defer o.receiver.Close()
		return run(cmd, inputs)
	}
}

// check refuses flags that do not go together, and takes the brackets off an IPv6 host.
func (f *listenFlags) check(cmd *cobra.Command, inputs []string) error {
	for _, flag := range []string{"grpc-port", "http-port", "record", "record-content"} {
		if f.Host == "" && cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s needs --listen", flag)
		}
	}
	if _, _, err := net.SplitHostPort(f.Host); err == nil {
		return errors.New("--listen takes a host alone; the ports go in --grpc-port and --http-port")
	}
	f.Host = strings.Trim(f.Host, "[]")
	for _, input := range inputs {
		// In "--listen 0.0.0.0", the host arrives as an input.
		isHost := net.ParseIP(input) != nil || input == receiver.Loopback
		if isHost && f.Host == receiver.Loopback {
			return fmt.Errorf("write --listen=%s, with the equals sign", input)
		}
	}
	if f.recordContent && f.record == recordOff {
		return errors.New("--record-content does not go with --record off")
	}
	return nil
}

// recording returns nil if there is to be none. --content, which is about the screen, plays no part.
func (f *listenFlags) recording(inputs, keep []string) (*redact.Recording, error) {
	privacy := privacy.Policy{Content: f.recordContent, Keep: keep}
	switch f.record {
	case recordOff:
		return nil, nil
	case "":
		folder, err := stateFolder()
		return redact.RecordIn(filepath.Join(folder, "tracewalk"), privacy), err
	case "-":
		return nil, errors.New("it takes a file, or off")
	}
	if err := ingest.RefuseToOverwrite(f.record, inputs); err != nil {
		return nil, err
	}
	return redact.RecordTo(f.record, privacy)
}

// stateFolder returns where this system's programs keep their state.
func stateFolder() (string, error) {
	if folder := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	if runtime.GOOS == "windows" {
		return os.UserCacheDir()
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a file, or off", err)
	}
	return filepath.Join(home, ".local", "state"), nil
}

func (f *listenFlags) closeRecording(cmd *cobra.Command, recording *redact.Recording) {
	switch path, err := recording.Close(); {
	case err != nil:
		warn(cmd, "the recording may be incomplete: "+err.Error())
	case path != "" && f.recordContent:
		warn(cmd, "recorded, with content, to "+path)
	case path != "":
		warn(cmd, "recorded, without content, to "+path)
	}
}
