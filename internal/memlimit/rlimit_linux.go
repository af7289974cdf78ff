package memlimit

import (
	"fmt"
	"math"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// ulimit -d and -v count memory that is only reserved. The Go runtime reserves much before the
// program begins, and the C library, if it is linked, more for each thread.

const (
	// heapArena is the unit in which the Go heap reserves addresses.
	heapArena = 64 << 20
	// mallocArena is what glibc reserves for each thread's allocations.
	mallocArena = 64 << 20
	// spareThreads are those that start later beside one for each core, to wait in system calls.
	spareThreads = 6
	// leastRoom lets a small input be tried under any limit that lets the program start.
	leastRoom = 24 << 20
)

// fromResourceLimits returns what ulimit -d and -v leave for the heap. Where threads would take
// over half of that, it has the program use fewer cores.
func fromResourceLimits() (uint64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var allPages, dataPages, other uint64
	if _, err := fmt.Sscan(string(statm), &allPages, &other, &other, &other, &other, &dataPages); err != nil {
		return 0, err
	}
	data := allowance{left: left(unix.RLIMIT_DATA, dataPages)}
	addresses := allowance{left: minus(left(unix.RLIMIT_AS, allPages), 2*heapArena)}
	if linksC {
		data.perThread = threadStack()
		addresses.perThread = threadStack() + mallocArena
	}
	cores := runtime.GOMAXPROCS(0)
	if fitting := min(data.fit(cores), addresses.fit(cores)); fitting < cores {
		cores = fitting
		runtime.GOMAXPROCS(cores)
	}
	return max(min(data.forHeap(cores), addresses.forHeap(cores)), leastRoom), nil
}

// allowance is the bytes that one resource limit leaves, and that each new thread takes of them.
type allowance struct{ left, perThread uint64 }

func (a allowance) forHeap(cores int) uint64 {
	return minus(a.left, uint64(cores+spareThreads)*a.perThread)
}

// fit returns how many of some cores can be used with half of the allowance left for the heap.
func (a allowance) fit(cores int) int {
	for cores > 1 && a.forHeap(cores) < a.left/2 {
		cores--
	}
	return cores
}

func left(resource int, usedPages uint64) uint64 {
	return minus(softLimit(resource), usedPages*uint64(os.Getpagesize()))
}

// threadStack returns the size that glibc gives the stack of a thread.
func threadStack() uint64 {
	const usual = 8 << 20
	if limit := softLimit(unix.RLIMIT_STACK); limit != math.MaxUint64 {
		return limit
	}
	return usual
}

func softLimit(resource int) uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}

// minus subtracts, and stops at zero.
func minus(a, b uint64) uint64 { return a - min(a, b) }
