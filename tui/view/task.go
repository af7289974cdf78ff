package view

import (
	"context"
	"time"

	"github.com/tracewalk/tracewalk/internal/throttle"
)

// Job is work that the app runs on another goroutine.
type Job func() Result

// Result applies what a Job found. The app calls it on the UI thread.
type Result func()

// TakeJobs returns the work that has been started since the last call.
func (e *Env) TakeJobs() []Job {
	jobs := e.jobs
	e.jobs = nil
	return jobs
}

// Task runs one piece of background work at a time: work runs off the UI thread, and
// done is then given its result on the UI thread. The zero Task is ready.
type Task[T any] struct {
	cancel      context.CancelFunc // nil when no result is to come
	startQueued func()             // nil when nothing is queued
	nextRepeat  time.Time          // the earliest that Repeat may start work
}

// Starter is a Task's Start, Repeat or Queue.
type Starter[T any] func(env *Env, work func(context.Context) T, done func(T))

// repeatPolicy keeps work that is repeated for new data to a quarter of a core.
var repeatPolicy = throttle.Policy{Factor: 3, Longest: 5 * time.Second}

// Start cancels earlier work, drops its result, and begins at once. Use it when the
// user asks for something new.
func (t *Task[T]) Start(env *Env, work func(context.Context) T, done func(T)) {
	t.startAt(env, time.Time{}, work, done)
}

// Repeat is like Start, but first rests in proportion to the time that the last work
// took. Use it for new data, so that a steady stream leaves the cores to its reader.
func (t *Task[T]) Repeat(env *Env, work func(context.Context) T, done func(T)) {
	t.startAt(env, t.nextRepeat, work, done)
}

// Queue is like Start, but lets earlier work finish first, and replaces only what
// was queued behind that. Use it for new data, which may come faster than work ends.
func (t *Task[T]) Queue(env *Env, work func(context.Context) T, done func(T)) {
	if t.Busy() {
		t.startQueued = func() { t.Start(env, work, done) }
		return
	}
	t.Start(env, work, done)
}

func (t *Task[T]) startAt(env *Env, notBefore time.Time, work func(context.Context) T, done func(T)) {
	t.Cancel()
	ctx, cancel := context.WithCancel(context.Background())
	t.cancel = cancel
	env.jobs = append(env.jobs, func() Result {
		select {
		case <-time.After(time.Until(notBefore)):
		case <-ctx.Done():
			return func() {}
		}
		began := time.Now()
		result := work(ctx)
		nextRepeat := repeatPolicy.NextStart(began)
		return func() {
			if ctx.Err() == nil {
				t.nextRepeat = nextRepeat
				t.finish(result, done)
			}
		}
	})
}

// finish delivers a result, and then starts the queued work unless done started newer work.
func (t *Task[T]) finish(result T, done func(T)) {
	startQueued := t.startQueued
	t.Cancel()
	done(result)
	if startQueued != nil && !t.Busy() {
		startQueued()
	}
}

// Cancel stops the work, and drops its result and whatever was queued.
func (t *Task[T]) Cancel() {
	if t.cancel != nil {
		t.cancel()
	}
	t.cancel = nil
	t.startQueued = nil
}

// Busy reports whether a result is still to come.
func (t *Task[T]) Busy() bool { return t.cancel != nil }
