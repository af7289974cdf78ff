//go:build !linux

package pipeline

import "io"

func widen(io.Reader) {}
