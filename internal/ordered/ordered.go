package ordered

import (
	"cmp"
	"io"
	"sync"

	"github.com/tracewalk/tracewalk/internal/parallel"
)

// PartWriter writes one of the numbered parts of an output. A write to w waits until
// the earlier parts are done, so it should come once the part's work is.
type PartWriter func(number int, w io.Writer) error

// Write makes count parts on every core, and writes them to w in order. It calls
// newWorker on this goroutine, once for each core, and stops at the first error.
func Write(w io.Writer, count int, newWorker func() PartWriter) error {
	workers := make([]PartWriter, min(parallel.Cores(), count))
	for i := range workers {
		workers[i] = newWorker()
	}
	q := &queue{out: w, moved: sync.NewCond(new(sync.Mutex))}
	parallel.Run(len(workers), func(worker int) {
		for number := worker; number < count; number += len(workers) {
			if (turn{q, number}).take(workers[worker]) != nil {
				return
			}
		}
	})
	return q.failure
}

// queue says which part may write.
type queue struct {
	out     io.Writer
	moved   *sync.Cond
	next    int
	failure error
}

type turn struct {
	*queue
	number int
}

// take writes the part. Even a panic ends its turn, so that no other part waits for ever.
func (t turn) take(write PartWriter) (err error) {
	err = io.ErrShortWrite
	defer func() {
		err = cmp.Or(t.await(), err)
		t.moved.L.Lock()
		defer t.moved.L.Unlock()
		t.next, t.failure = t.number+1, err
		t.moved.Broadcast()
	}()
	return write(t.number, t)
}

// await returns when the earlier parts are done, or with the error of one.
func (t turn) await() error {
	t.moved.L.Lock()
	defer t.moved.L.Unlock()
	for t.next != t.number && t.failure == nil {
		t.moved.Wait()
	}
	return t.failure
}

func (t turn) Write(bytes []byte) (int, error) {
	if err := t.await(); err != nil {
		return 0, err
	}
	return t.out.Write(bytes)
}
