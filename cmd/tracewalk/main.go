// Command tracewalk explores the traces of LLM agents in a terminal.
//
// This package holds only flags and wiring. Each command is a file of its name, such as
// stats.go, and a line in newRootCommand. The root command is the explorer (explore.go,
// feed.go, start.go, save.go). A command is put together from these shared parts:
//
//	options.go      the flags of every command, and prices
//	config.go       the TOML files
//	fields.go       --field
//	selection.go    --trace, --where, --since and --until
//	rules.go        --rule
//	assumptions.go  --price-as, --wh-per-1k and --grid
//	listen.go       --listen, with --proxy (proxy.go) and --record (record.go)
//	load.go         opens and reads inputs, and remote.go has the options of URLs
//	maxchars.go     --max-chars
//	output.go       --json and the other forms, the terminal's style, warnings
//	signals.go      ctrl+c and other signals
//	complete.go     shell completion
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/tracewalk/tracewalk/internal/memlimit"
	"github.com/tracewalk/tracewalk/report/termtext"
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
	memlimit.Keep(memlimit.Usable())
	os.Exit(run())
}

// run executes the command line, and returns the exit status.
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
	fmt.Fprintln(os.Stderr, "tracewalk:", termtext.Lines(err.Error()))
	return exitUsage
}
