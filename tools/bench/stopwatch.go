package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// timedCommand is a command to time. A fresh copy of this program runs it, because
// Linux counts a parent's peak memory in that of each child that it starts.
type timedCommand struct {
	Program, Dir  string
	Args, Env     []string
	Input, Output string // files, of which the input is optional and goes through a pipe
}

// usage is what a command took.
type usage struct {
	Wall, CPU time.Duration
	Peak      int64 // bytes of memory, or 0 if the system does not say
}

// stopwatch runs a timedCommand, and prints its usage. Both are JSON.
func stopwatch(text string) error {
	var o timedCommand
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return err
	}
	output, err := os.Create(o.Output)
	if err != nil {
		return err
	}
	defer output.Close()
	var complaints bytes.Buffer
	cmd := exec.Command(o.Program, o.Args...)
	cmd.Dir = o.Dir
	cmd.Env = o.Env
	cmd.Stdout = output
	cmd.Stderr = &complaints
	if o.Input != "" {
		input, err := os.Open(o.Input)
		if err != nil {
			return err
		}
		defer input.Close()
		cmd.Stdin = struct{ io.Reader }{input} // a bare file would be handed over, with no pipe
	}
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w\n%s", err, complaints.Bytes())
	}
	state := cmd.ProcessState
	used := usage{Wall: time.Since(began), CPU: state.UserTime() + state.SystemTime(), Peak: peakMemory(state)}
	return json.NewEncoder(os.Stdout).Encode(used)
}
