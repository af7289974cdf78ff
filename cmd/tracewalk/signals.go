package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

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
	signals, caught := append(endingSignals(), syscall.SIGQUIT), make(chan os.Signal, 1)
	signal.Notify(caught, signals...)
	defer signal.Stop(caught)
	ctx, stop := signal.NotifyContext(ctx, signals...)
	resumeUnlessAJob(ctx)
	err := show(ctx)
	stop()
	select {
	case number := <-caught:
		return exitError(exitSignalled + number.(syscall.Signal))
	default:
		return err
	}
}
