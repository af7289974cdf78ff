package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// The statuses that a shell gives a program which it could not start.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

// child is the program that run runs. It shares our terminal and our process group.
type child struct{ *exec.Cmd }

func newChild(command []string) *child {
	c := &child{exec.Command(command[0], command[1:]...)}
	c.Stdin = os.Stdin
	c.Stdout = os.Stdout
	c.Stderr = os.Stderr
	return c
}

// runName names a run after its program and script, such as "python agent.py". Other
// arguments are left out, since they may be keys or prompts.
func runName(command []string) string {
	name := filepath.Base(command[0])
	for _, argument := range command[1:] {
		if info, err := os.Stat(argument); err == nil && info.Mode().IsRegular() {
			return name + " " + filepath.Base(argument)
		}
	}
	return name
}

// ending is how a child ended.
type ending struct {
	status int            // as a shell would give it
	signal syscall.Signal // that ended it, or 0
	// toldToQuit says that a signal from outside the terminal asked tracewalk itself to end.
	toldToQuit bool
}

// errorType is for the root of the run's trace.
func (e ending) errorType() string {
	if e.signal != 0 {
		return strings.ReplaceAll(e.signal.String(), " ", "_")
	}
	return fmt.Sprint("exit_", e.status)
}

// run runs the child to its end, and passes signals on to it. An error says that it could
// not be started.
func (c *child) run() (ending, error) {
	signals := make(chan os.Signal, len(relayedSignals))
	for _, s := range relayedSignals {
		if !signal.Ignored(s) { // so that the child ignores it too, as under nohup
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	restoreTerminal := saveTerminal()
	if err := c.Start(); err != nil {
		return c.notStarted(err)
	}
	ended := make(chan error)
	go func() { ended <- c.Wait() }()
	var e ending
	for {
		select {
		case s := <-signals:
			if !reachedChildToo(s) {
				e.toldToQuit = e.toldToQuit || s == syscall.SIGTERM || s == syscall.SIGHUP
				_ = c.Process.Signal(s) // it may just have ended
			}
		case <-ended:
			e.status = c.ProcessState.ExitCode()
			if status, ok := c.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				e.signal = status.Signal()
				e.status = exitSignalled + int(e.signal)
			}
			restoreTerminal(e.signal != 0)
			return e, nil
		}
	}
}

func (c *child) notStarted(err error) (ending, error) {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return ending{status: exitNotFound}, fmt.Errorf("cannot run %s: there is no such program", c.Args[0])
	}
	return ending{status: exitCannotRun}, fmt.Errorf("cannot run %s: %w", c.Args[0], errors.Unwrap(err))
}

// reachedChildToo reports whether a signal is taken to come from the keyboard. The
// terminal sends those to the whole process group, and the child must not get two.
func reachedChildToo(s os.Signal) bool {
	return (s == os.Interrupt || s == syscall.SIGQUIT) && inForeground()
}

// ownsTerminal reports whether the keyboard and the screen are ours to use.
func ownsTerminal() bool {
	return term.IsTerminal(os.Stdin.Fd()) && stdoutIsTerminal() && inForeground()
}

// resetScreen undoes what a full-screen program sets. Mode 1047 leaves the alternate screen
// and, unlike 1049, does not move the cursor if that screen is not in use.
const resetScreen = "\x1b[?1047l" + ansi.ResetStyle + ansi.ShowCursor + ansi.ResetModeMouseNormal +
	ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseAnyEvent + ansi.ResetModeBracketedPaste

// saveTerminal returns a function that puts the terminal back as it is now. A child that
// was killed has had no chance to do that itself.
func saveTerminal() (restore func(killed bool)) {
	state, err := term.GetState(os.Stdin.Fd())
	return func(killed bool) {
		if err != nil || !ownsTerminal() {
			return
		}
		_ = term.Restore(os.Stdin.Fd(), state) // the terminal may have gone
		if killed {
			fmt.Print(resetScreen)
		}
	}
}
