// Package parallel shares work among the cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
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
