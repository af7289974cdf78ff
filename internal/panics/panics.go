// Package panics turns a panic into an error. A panic on a background goroutine would
// otherwise end the program before the terminal is restored.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch runs work. If work panics, Catch returns an error with the cause and the stack.
func Catch(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	work()
	return nil
}
