// Command tracewalk explores the traces of LLM agents in a terminal.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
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
	tuneCollector()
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

// untilInterrupted is for commands that have something to finish after ctrl+c.
// Others leave the signal to end the program at once.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, endingSignals()...)
}

// endingSignals leaves out what the program was started to ignore, as by nohup.
func endingSignals() []os.Signal {
	return append(slices.DeleteFunc([]os.Signal{syscall.SIGHUP}, signal.Ignored), os.Interrupt, syscall.SIGTERM)
}

// onScreen runs something that takes over the terminal. A signal ends it through its
// context, so that it gives the terminal back, and then decides the exit status.
func onScreen(ctx context.Context, show func(context.Context) error) error {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, endingSignals()...)
	defer signal.Stop(caught)
	ctx, stop := untilInterrupted(ctx)
	err := show(ctx)
	stop()
	select {
	case number := <-caught:
		return exitError(exitSignalled + number.(syscall.Signal))
	default:
		return err
	}
}
