// Package ordered makes the parts of an output on every core, and writes them in order.
package ordered

import (
	"cmp"
	"io"
	"sync"

	"github.com/tracewalk/tracewalk/internal/parallel"
)

// PartWriter writes one of the numbered parts of an output. A write to w waits until
// the earlier parts are done, so it should come after the part's work.
type PartWriter func(number int, w io.Writer) error

// Write makes count parts on every core, and writes them to w in order. It calls
// newWorker on this goroutine, once for each core, and stops at the first error.
func Write(w io.Writer, count int, newWorker func() PartWriter) error {
	workers := make([]PartWriter, min(parallel.Cores(), count))
	for i := range workers {
		workers[i] = newWorker()
	}
	q := &queue{out: w, advanced: sync.NewCond(new(sync.Mutex))}
	parallel.Run(len(workers), func(worker int) {
		for number := worker; number < count; number += len(workers) {
			p := part{queue: q, number: number}
			if p.run(workers[worker]) != nil {
				return
			}
		}
	})
	return q.failure
}

// queue says which part may write. The lock of advanced guards next and failure.
type queue struct {
	out      io.Writer
	advanced *sync.Cond
	next     int
	failure  error
}

// part is the writer that one part is given.
type part struct {
	*queue
	number int
}

// run writes the part and then lets the next one write. It does so even after a
// panic, so that no other part waits for ever.
func (p part) run(write PartWriter) (err error) {
	err = io.ErrShortWrite // stands if write panics
	defer func() {
		err = cmp.Or(p.awaitTurn(), err)
		p.advanced.L.Lock()
		defer p.advanced.L.Unlock()
		p.next = p.number + 1
		p.failure = err
		p.advanced.Broadcast()
	}()
	return write(p.number, p)
}

// awaitTurn returns when the earlier parts are done, or with the error of one.
func (p part) awaitTurn() error {
	p.advanced.L.Lock()
	defer p.advanced.L.Unlock()
	for p.next != p.number && p.failure == nil {
		p.advanced.Wait()
	}
	return p.failure
}

func (p part) Write(bytes []byte) (int, error) {
	if err := p.awaitTurn(); err != nil {
		return 0, err
	}
	return p.out.Write(bytes)
}
