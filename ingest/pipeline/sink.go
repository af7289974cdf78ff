package pipeline

import (
	"context"
	"sync"

	"github.com/tracewalk/tracewalk/model/record"
)

// Sink is a source's way into a session. It is safe for concurrent use.
type Sink struct {
	session  *Session
	ctx      context.Context
	caughtUp func()
}

// Following reports whether the source should keep reading as more comes.
func (k *Sink) Following() bool { return k.session.options.Follow }

// Symbols is the table of the session's store, for a source that decodes on its own too.
func (k *Sink) Symbols() *record.Symbols { return k.session.store.Symbols() }

// CaughtUp says that the source has handed over all that there was at the start.
func (k *Sink) CaughtUp() { k.caughtUp() }

// AwaitLoaded returns when every source has caught up. What is handed over after that is new.
func (k *Sink) AwaitLoaded() { <-k.session.loaded }

// Run starts another source, and returns when that has caught up.
func (k *Sink) Run(source Source) {
	s, ready := k.session, make(chan struct{})
	sink := &Sink{session: s, ctx: k.ctx, caughtUp: sync.OnceFunc(func() { close(ready) })}
	s.running.Go(func() {
		defer sink.CaughtUp()
		s.guard(func() {
			if k.ctx.Err() != nil {
				return
			}
			if err := source.Read(k.ctx, sink); err != nil && k.ctx.Err() == nil {
				s.stop(err)
			}
		})
	})
	<-ready
}

// Guard runs work for a goroutine of the source's own. A panic in it ends the session
// with an error, not the program with its terminal raw.
func (k *Sink) Guard(work func()) { k.session.guard(work) }

// Expect adds to the bytes that the first reading is known to have.
func (k *Sink) Expect(size int64) { k.tell(func(w *writer) { w.update.Size += size }) }

// Report notes a problem with a whole file that does not end the session.
func (k *Sink) Report(path string, cause error) {
	k.tell(func(w *writer) { w.report(Problem{Path: path, Cause: cause.Error()}) })
}

// ReportEmpty gives the reason to show if the session finds no traces at all.
func (k *Sink) ReportEmpty(reason error) {
	k.tell(func(w *writer) { w.noteEmpty(reason) })
}

// SetStatus shows a line about the source under a name of its choosing, such as
// what it is waiting for. An empty line removes it.
func (k *Sink) SetStatus(name, line string) { k.tell(func(w *writer) { w.setStatus(name, line) }) }

// Shared returns the session's one T, through which sources of a kind work together.
func Shared[T any](k *Sink) *T {
	value, _ := k.session.shared.LoadOrStore((*T)(nil), new(T))
	return value.(*T)
}

// wait returns when the writer has folded all that was handed over before.
func (k *Sink) wait() {
	done := make(chan struct{})
	k.tell(func(*writer) { close(done) })
	<-done
}

// tell has the writer do something, after all that was handed over before.
func (k *Sink) tell(do func(*writer)) { k.session.write <- &job{do: do} }
