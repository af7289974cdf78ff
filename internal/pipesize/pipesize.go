// Package pipesize enlarges the buffer of a pipe, so that the program which writes to it
// goes on while its reader is busy.
package pipesize

import "io"

// Grow asks the system to let the pipe r hold size bytes. It does nothing if r is no pipe,
// or if the system refuses. Only Linux has such a request.
func Grow(r io.Reader, size int) { grow(r, size) }
