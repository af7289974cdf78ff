package view

import (
	"context"
	"time"
)

// Job is work for another goroutine. Its result is applied on the UI thread.
type Job func() Result

// Result applies what a Job found.
type Result func()

// Task runs one piece of background work at a time. The zero Task is ready.
type Task[T any] struct {
	cancel context.CancelFunc
	next   func()
	rested time.Time // when the last work has had its rest
}

// Start runs work off the UI thread and then done on it. Earlier work is
// cancelled and its result dropped: use it when the user asks something new.
func (t *Task[T]) Start(env *Env, work func(context.Context) T, done func(T)) {
	t.start(env, time.Time{}, work, done)
}

// Starter is a Task's Start or Repeat.
type Starter[T any] func(env *Env, work func(context.Context) T, done func(T))

// restFactor keeps work that is repeated for new data to a quarter of a core.
const restFactor = 3

// longestRest keeps work that was suspended midway from resting for longer still.
const longestRest = 5 * time.Second

// Repeat is like Start, after a rest in proportion to the time that the last work
// took. Use it for new data, so that a steady stream leaves the cores to its reader.
func (t *Task[T]) Repeat(env *Env, work func(context.Context) T, done func(T)) {
	t.start(env, t.rested, work, done)
}

func (t *Task[T]) start(env *Env, notBefore time.Time, work func(context.Context) T, done func(T)) {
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
		rested := time.Now().Add(min(restFactor*time.Since(began), longestRest))
		return func() {
			if ctx.Err() != nil {
				return
			}
			next := t.next
			t.rested = rested
			t.Cancel()
			done(result)
			if next != nil && !t.Busy() {
				next()
			}
		}
	})
}

// Queue is like Start, but lets earlier work finish first, and replaces only what
// was queued behind that. Use it for new data, which may come faster than work ends.
func (t *Task[T]) Queue(env *Env, work func(context.Context) T, done func(T)) {
	if t.Busy() {
		t.next = func() { t.Start(env, work, done) }
		return
	}
	t.Start(env, work, done)
}

// Cancel stops the work and drops its result, and whatever was queued.
func (t *Task[T]) Cancel() {
	if t.cancel != nil {
		t.cancel()
	}
	t.cancel, t.next = nil, nil
}

// Busy reports whether a result is still to come.
func (t *Task[T]) Busy() bool { return t.cancel != nil }
