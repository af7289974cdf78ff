//go:build !unix

package main

import "context"

// resumeIfNoShell has nothing to do on a system that does not suspend programs.
func resumeIfNoShell(context.Context) {}
