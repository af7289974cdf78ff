package memlimit

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// fromResourceLimits returns what ulimit -d and -v leave. Both count memory that is only
// reserved, of which the Go runtime takes much before the program begins.
func fromResourceLimits() (uint64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var allPages, dataPages, other uint64
	if _, err := fmt.Sscan(string(statm), &allPages, &other, &other, &other, &other, &dataPages); err != nil {
		return 0, err
	}
	return min(left(unix.RLIMIT_AS, allPages), left(unix.RLIMIT_DATA, dataPages)), nil
}

func left(resource int, usedPages uint64) uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur - min(usedPages*uint64(os.Getpagesize()), limit.Cur)
}
