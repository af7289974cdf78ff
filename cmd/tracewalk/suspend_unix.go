//go:build unix

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// resumeIfNoShell makes ctrl+z come straight back where no shell has started the
// program as a job, as under ssh -t or docker run. Nothing would ever resume it there.
func resumeIfNoShell(ctx context.Context) {
	if session, err := unix.Getsid(0); err != nil || session != syscall.Getpgrp() {
		return
	}
	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, syscall.SIGTSTP)
	go func() {
		defer signal.Stop(stopped)
		for {
			select {
			case <-stopped:
				_ = syscall.Kill(os.Getpid(), syscall.SIGCONT) // a process may always signal itself
			case <-ctx.Done():
				return
			}
		}
	}()
}
