package pipeline

import (
	"context"
	"io"
	"time"
)

const (
	// A pipe has caught up when it first has nothing to give for idleAfter. One that
	// never rests is a live writer, and has caught up after busyAfter.
	idleAfter = 100 * time.Millisecond
	busyAfter = 5 * time.Second
)

// patientReader reads a pipe so that the wait can be given up, which closing the
// pipe does not achieve on every system.
type patientReader struct {
	session *Session
	ctx     context.Context
	source  io.Reader
	idle    func()
	began   time.Time
}

func (r *patientReader) Read(p []byte) (int, error) {
	if r.began.IsZero() {
		r.began = time.Now()
	}
	if time.Since(r.began) > busyAfter {
		r.idle()
	}
	var n int
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = context.Canceled // which stays after a panic
		r.session.guard(func() { n, err = r.source.Read(p) })
	}()
	for idle := time.After(idleAfter); ; {
		select {
		case <-done:
			return n, err
		case <-idle:
			r.idle()
		case <-r.ctx.Done():
			// The read goes on, into the part of p's buffer that is never used again.
			return 0, r.ctx.Err()
		}
	}
}
