package pipeline

import (
	"context"
	"sync"

	"github.com/tracewalk/tracewalk/model"
)

// Sink is a source's way into a session. It is safe for concurrent use.
type Sink struct {
	session  *Session
	ctx      context.Context
	caughtUp func()
}

// Following reports whether the source should keep reading as more comes.
func (s *Sink) Following() bool { return s.session.options.Follow }

// CaughtUp says that the source has handed over all that there was at the start.
func (s *Sink) CaughtUp() { s.caughtUp() }

// AwaitLoaded returns when every source has caught up. What is handed over after that is new.
func (s *Sink) AwaitLoaded() { <-s.session.loaded }

// Run starts another source, and returns when that has caught up.
func (s *Sink) Run(source Source) {
	caughtUp := make(chan struct{})
	sink := &Sink{session: s.session, ctx: s.ctx, caughtUp: sync.OnceFunc(func() { close(caughtUp) })}
	s.session.sources.Go(func() {
		defer sink.CaughtUp()
		sink.Guard(func() { sink.read(source) })
	})
	<-caughtUp
}

// read runs a source to its end. Its error ends the session.
func (s *Sink) read(source Source) {
	if s.stopped() {
		return
	}
	if err := source.Read(s.ctx, s); err != nil && !s.stopped() {
		s.session.stop(err)
	}
}

// stopped reports whether the session has been closed, or has failed.
func (s *Sink) stopped() bool { return s.ctx.Err() != nil }

// Guard runs work for a goroutine of the source's own. A panic in it ends the session
// with an error; see Session.guard.
func (s *Sink) Guard(work func()) { s.session.guard(work) }

// Expect adds to the bytes that the first reading is known to have.
func (s *Sink) Expect(size int64) { s.tellWriter(func(w *writer) { w.update.Size += size }) }

// Report says that an input could not be read, or not all of it. That raises a doubt, and
// does not end the session.
func (s *Sink) Report(path string, cause error) {
	s.tellWriter(func(w *writer) { w.report(Problem{Path: path, Cause: cause.Error(), Doubt: unreadInput}) })
}

// Warn is Report for a problem that loses no data.
func (s *Sink) Warn(path string, cause error) {
	s.tellWriter(func(w *writer) { w.report(Problem{Path: path, Cause: cause.Error()}) })
}

// ReportEmpty gives the reason to show if the session finds no traces at all.
func (s *Sink) ReportEmpty(reason error) {
	s.tellWriter(func(w *writer) { w.addEmptyReason(reason) })
}

// AllowEmpty says that the source has left out input which was not asked for, so that it is
// no failure if the session finds no traces.
func (s *Sink) AllowEmpty() { s.tellWriter(func(w *writer) { w.mayBeEmpty = true }) }

// SetStatus shows a line about the source under a name of its choosing, such as
// what it is waiting for. An empty line removes it.
func (s *Sink) SetStatus(name, line string) {
	s.tellWriter(func(w *writer) { w.setStatus(name, line) })
}

// Shared returns the session's one T, through which sources of a kind work together.
func Shared[T any](s *Sink) *T {
	value, _ := s.session.shared.LoadOrStore((*T)(nil), new(T))
	return value.(*T)
}

// waitForWriter returns when the writer has taken all that was handed over before.
func (s *Sink) waitForWriter() {
	done := make(chan struct{})
	s.tellWriter(func(*writer) { close(done) })
	<-done
}

// tellWriter has the writer do something, after all that was handed over before.
func (s *Sink) tellWriter(action func(*writer)) { s.session.toWriter <- &job{action: action} }

// Snapshot returns the store with all that was handed over before, which the latest Update may lack.
func (s *Sink) Snapshot() *model.Snapshot {
	taken := make(chan *model.Snapshot, 1)
	s.tellWriter(func(w *writer) {
		w.useStore(func() { w.update.Snapshot = w.store.Snapshot() })
		taken <- w.update.Snapshot
	})
	return <-taken
}
