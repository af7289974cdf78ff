//go:build !unix

package main

import "context"

// resumeUnlessAJob has nothing to do on a system that does not suspend programs.
func resumeUnlessAJob(context.Context) {}
