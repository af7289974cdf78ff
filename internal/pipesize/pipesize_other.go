//go:build !linux

package pipesize

import "io"

func grow(io.Reader, int) {}
