//go:build unix

// Package ptytest runs a program in a pseudo-terminal and reads its screen, for tests.
package ptytest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// timeout is generous, because it only runs out when a test fails.
const timeout = 30 * time.Second

// Terminal is a program and the screen that it draws on.
type Terminal struct {
	t       testing.TB
	command *exec.Cmd
	pty     *os.File
	exited  chan struct{}

	mutex  sync.Mutex
	screen *vt.Emulator
	output bytes.Buffer
}

// Start runs command in a terminal of this size, until the test ends. If the
// command has a Stdin, that stays a pipe and the terminal takes only the keys.
func Start(t testing.TB, command *exec.Cmd, width, height int) *Terminal {
	t.Helper()
	command.Env = append(command.Environ(), "TERM=xterm-256color")
	const stdout = 1
	session := &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: stdout}
	file, err := pty.StartWithAttrs(command, size(width, height), session)
	if err != nil {
		t.Fatal(err)
	}
	term := &Terminal{t: t, command: command, pty: file, screen: vt.NewEmulator(width, height), exited: make(chan struct{})}
	// The emulator blocks unless its replies to the program's queries are read.
	go func() { _, _ = io.Copy(file, term.screen) }()
	go func() {
		defer close(term.exited)
		_, _ = io.Copy(writerFunc(term.draw), file)
		_ = command.Wait()
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-term.exited
		_ = file.Close()
		if replies, ok := term.screen.InputPipe().(io.Closer); ok {
			_ = replies.Close()
		}
	})
	return term
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (term *Terminal) draw(data []byte) (int, error) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.output.Write(data)
	return term.screen.Write(data)
}

// Type sends bytes as the keyboard would: "\r" is enter and "\x7f" is backspace.
func (term *Terminal) Type(text string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(text); err != nil {
		term.t.Fatal(err)
	}
}

// Resize changes the size of the terminal.
func (term *Terminal) Resize(width, height int) {
	term.t.Helper()
	term.mutex.Lock()
	term.screen.Resize(width, height)
	term.mutex.Unlock()
	if err := pty.Setsize(term.pty, size(width, height)); err != nil {
		term.t.Fatal(err)
	}
}

// Screen is the text on the screen.
func (term *Terminal) Screen() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return ansi.Strip(term.screen.Render())
}

// Output is every byte that the program has written.
func (term *Terminal) Output() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return term.output.String()
}

// WaitFor waits until all of texts are on the screen together.
func (term *Terminal) WaitFor(texts ...string) {
	term.t.Helper()
	term.WaitUntil(strings.Join(texts, " and "), func() bool {
		screen := term.Screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// WaitUntil polls until done, and fails the test with the screen if that never comes.
func (term *Terminal) WaitUntil(what string, done func() bool) {
	term.t.Helper()
	deadline := time.Now().Add(timeout)
	for !done() {
		if time.Now().After(deadline) {
			term.t.Fatalf("waited in vain for %s; the screen is:\n%s", what, term.Screen())
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Wait waits for the program to end and returns its exit status. It fails the test
// if the program left the terminal on its alternate screen, or with the mouse on.
func (term *Terminal) Wait() int {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(timeout):
		term.t.Fatalf("the program did not end; the screen is:\n%s", term.Screen())
	}
	output := term.Output()
	for set, reset := range map[string]string{
		ansi.SetModeAltScreenSaveCursor: ansi.ResetModeAltScreenSaveCursor,
		ansi.SetModeMouseButtonEvent:    ansi.ResetModeMouseButtonEvent,
		ansi.HideCursor:                 ansi.ShowCursor,
	} {
		if strings.LastIndex(output, set) > strings.LastIndex(output, reset) {
			term.t.Errorf("the terminal was left with %q", set)
		}
	}
	return term.command.ProcessState.ExitCode()
}
