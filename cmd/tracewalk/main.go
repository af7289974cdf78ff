// Command tracewalk explores the traces of LLM agents in a terminal.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/tracewalk/tracewalk/report"
)

// Exit statuses other than success.
const (
	exitBroken      = 1   // a rule is broken
	exitUsage       = 2   // wrong usage, or no readable input
	exitSignalled   = 128 // plus the number of the signal
	exitInterrupted = exitSignalled + int(syscall.SIGINT)
)

// exitError ends the program with a status, after a command has said all there is to say.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	os.Exit(run())
}

func run() int {
	err := newRootCommand().ExecuteContext(context.Background())
	var status exitError
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case errors.As(err, &status):
		return int(status)
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "tracewalk:", report.Lines(err.Error()))
	return exitUsage
}
