package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilInterrupted is for commands that have something to finish after ctrl+c.
// Others leave the signal to end the program at once.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, endingSignals()...)
}

// endingSignals are those that ask the program to end. SIGHUP is left out if the program
// was started to ignore it, as by nohup.
func endingSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// onScreen runs something that takes over the terminal. A signal ends it through its
// context, so that it gives the terminal back, and then decides the exit status.
func onScreen(ctx context.Context, show func(context.Context) error) error {
	signals := append(endingSignals(), syscall.SIGQUIT)
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, signals...)
	defer signal.Stop(caught)
	ctx, stop := signal.NotifyContext(ctx, signals...)
	resumeIfNoShell(ctx)
	err := show(ctx)
	stop()
	select {
	case number := <-caught:
		return exitError(exitSignalled + number.(syscall.Signal))
	default:
		return err
	}
}
