package model

import "time"

// Activity says whether a trace or a span is still at work.
type Activity uint8

// The activities.
const (
	Finished   Activity = iota // it has ended
	Running                    // it has not ended, and more of it is expected
	Unfinished                 // it has not ended and will not, as when its agent was killed
)

// maxSilence is how long a trace may record nothing before it counts as unfinished.
const maxSilence = 10 * time.Minute

// Watch is what a program knows about the present, which tells a running trace from an
// unfinished one. With the zero Watch, whatever has not ended is unfinished.
type Watch struct {
	// Now is the present. It is zero if recorded times must not be compared with it.
	Now time.Time
	// History is the input as it stood when watching began, and Grew is when it last
	// grew. History is nil for an input that is read once.
	History *Snapshot
	Grew    time.Time
}

// IsRecent reports whether what was running at a recorded time may be running still.
func (w Watch) IsRecent(at int64) bool {
	return !w.Now.IsZero() && w.Now.Sub(time.Unix(0, at)).Abs() < maxSilence
}

// IsLive reports whether more of a trace is expected: either its times are recent, or it
// has grown during the watch, whatever its times say.
func (w Watch) IsLive(trace Trace) bool {
	if w.IsRecent(trace.End()) {
		return true
	}
	if w.History == nil || !w.IsRecent(w.Grew.UnixNano()) {
		return false
	}
	before, known := w.History.TraceByKey(trace.Key())
	return !known || !before.Same(trace)
}

// Activity says whether the trace is still at work.
func (t Trace) Activity(w Watch) Activity { return w.activity(t.Running(), t) }

// Activity says whether the span is still at work.
func (s Span) Activity(w Watch) Activity { return w.activity(s.Running(), s.Trace()) }

func (w Watch) activity(lacksEnd bool, trace Trace) Activity {
	switch {
	case !lacksEnd:
		return Finished
	case w.IsLive(trace):
		return Running
	}
	return Unfinished
}
