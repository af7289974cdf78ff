// Package memlimit finds how much memory this process may use, and keeps the garbage
// collector within that.
package memlimit

import (
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Usable returns the bytes that the Go runtime may take: the least of GOMEMLIMIT, and of what
// the machine, the control group and the resource limits leave it. The first call may
// lower GOMAXPROCS, since threads count towards the resource limits.
var Usable = sync.OnceValue(func() int64 {
	least := uint64(debug.SetMemoryLimit(-1))
	for _, find := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, fromResourceLimits} {
		if limit, err := find(); err == nil {
			// The rest is for the program's code, its threads, and gaps in the heap.
			least = min(least, limit/4*3)
		}
	}
	return int64(least)
})

// Keep has the garbage collector keep the process within some bytes, or within what is
// Usable if that is less.
func Keep(bytes int64) { debug.SetMemoryLimit(min(bytes, Usable())) }
