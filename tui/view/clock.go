package view

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report"
)

// liveFor is how long a trace may be silent before it counts as left unfinished,
// as by an agent that was killed.
const liveFor = 10 * time.Minute

// IsRecent reports whether what was running at this recorded time may be running
// still, so that its clock goes on to now.
func (e *Env) IsRecent(at int64) bool {
	return e.Following && e.Now.Sub(time.Unix(0, at)).Abs() < liveFor
}

// IsLive reports whether more of a trace is to be expected: its times are recent, or
// whatever they say, it has grown while the explorer watched.
func (e *Env) IsLive(trace model.Trace) bool {
	if e.IsRecent(trace.End()) {
		return true
	}
	if e.History == nil || !e.IsRecent(e.Grew.UnixNano()) {
		return false
	}
	old, known := e.History.TraceByKey(trace.Key())
	return !known || !old.Same(trace)
}

// Settle words the badges of a trace or its spans for now: nothing runs in a trace that is not live.
func (e *Env) Settle(trace model.Trace, badges []report.Badge) []report.Badge {
	if i := slices.Index(badges, report.RunningBadge); i >= 0 && !e.IsLive(trace) {
		badges[i] = report.UnfinishedBadge
	}
	return badges
}
