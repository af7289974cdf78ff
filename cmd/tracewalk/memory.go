package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstGCPercent puts the first collection at 64 MiB, which most runs never reach.
	firstGCPercent = 1600
	// gcPercent keeps the heap close to the size of the spans after that. They have
	// no pointers, so collecting often costs little.
	gcPercent = 35
)

func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(firstGCPercent)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
}
