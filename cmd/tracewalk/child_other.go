//go:build !unix

package main

import "os"

// relayedSignals are those that run catches while its program runs.
var relayedSignals = []os.Signal{os.Interrupt}

// inForeground is always true, since a console's ctrl+c goes to every program in it.
func inForeground() bool { return true }
