package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/charmbracelet/x/term"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// readStatusLine begins to read what Claude Code writes to the command of its status line. The
// function that it returns waits for that, and gives nil if anything else comes, or nothing.
func readStatusLine() func() *sessions.StatusLine {
	if term.IsTerminal(os.Stdin.Fd()) {
		return func() *sessions.StatusLine { return nil }
	}
	read := make(chan *sessions.StatusLine, 1)
	go func() {
		var line sessions.StatusLine
		// A member of an unexpected type is an error that leaves the others decoded.
		_ = json.NewDecoder(os.Stdin).Decode(&line)
		if line.SessionID == "" {
			read <- nil
		} else {
			read <- &line
		}
	}()
	deadline := time.Now().Add(stdinTimeout())
	return sync.OnceValue(func() *sessions.StatusLine {
		select {
		case line := <-read:
			return line
		case <-time.After(max(time.Until(deadline), time.Millisecond)):
			return nil
		}
	})
}

// stdinTimeout is how long to wait for standard input. Claude Code writes to a socket, and tmux
// gives its commands one that it never writes to, so only the environment tells them apart.
func stdinTimeout() time.Duration {
	if stdinIsPiped() || os.Getenv("CLAUDE_PROJECT_DIR") != "" {
		return 500 * time.Millisecond
	}
	return 10 * time.Millisecond
}

// transcriptSource reads the log of the session that runs the status line, in case no store has
// given it. That log does not exist before the first prompt.
func transcriptSource(await func() *sessions.StatusLine) pipeline.Source {
	return pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		line := await()
		if line == nil {
			return nil
		}
		// A whole path cannot be taken for a URL or a store.
		path, _ := filepath.Abs(line.Transcript)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		source, err := ingest.Open(path, ingest.Environment{})
		if err == nil {
			sink.Run(source)
		}
		return err
	})
}

// statusLineStyle has colour for Claude Code, which draws it although it is no terminal.
func statusLineStyle(line *sessions.StatusLine) termtext.Style {
	if line != nil && !noColor() {
		return termtext.Style{Colour: termtext.TerminalColour}
	}
	return styleOf(os.Stdout)
}
