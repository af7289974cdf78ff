// Package parallel shares work among the cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var cores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// Cores is how many goroutines are worth giving a share of some work. It stays the
// same when a program adds threads for work that must not wait.
func Cores() int { return cores() }

// Run runs work on n goroutines, numbered from 0, and waits for them. A panic
// in one is raised again in the caller, who may have a terminal to restore.
func Run(n int, work func(worker int)) {
	if n == 1 {
		work(0)
		return
	}
	panics := make(chan string, n)
	var group sync.WaitGroup
	for worker := range n {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panics <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
				}
			}()
			work(worker)
		})
	}
	group.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}

// Each calls work once with each number below count, on every core.
func Each(count int, work func(i int)) {
	const shares = 256 // enough that a slow share does not leave the other cores idle
	size := count/shares + 1
	var taken atomic.Int64
	Run(max(min(Cores(), count), 1), func(int) {
		for end := 0; end < count; {
			end = int(taken.Add(int64(size)))
			for i := end - size; i < min(end, count); i++ {
				work(i)
			}
		}
	})
}
