package contextview

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/tui/view"
)

// A traceFinder finds a trace of the session to show. It runs off the UI thread, and the
// snapshot has at least one trace.
type traceFinder func(*model.Snapshot) (model.Trace, bool)

// traceByKey finds a trace. If the key is zero or its trace is gone, it finds the oldest.
func traceByKey(key model.TraceKey) traceFinder {
	return func(snapshot *model.Snapshot) (model.Trace, bool) {
		return view.TraceOrOldest(snapshot, key)
	}
}

func newestTrace(snapshot *model.Snapshot) (model.Trace, bool) { return snapshot.Newest() }

// adjacentSession finds the session after that of a trace, or the one before.
func adjacentSession(key model.TraceKey, later bool) traceFinder {
	return func(snapshot *model.Snapshot) (model.Trace, bool) {
		sessions := conversation.Group(snapshot.ByTime())
		if !later {
			slices.Reverse(sessions)
		}
		from, _ := snapshot.TraceByKey(key) // if it is gone, the first session is next
		next := 1 + slices.IndexFunc(sessions, func(turns []model.Trace) bool { return slices.ContainsFunc(turns, from.Same) })
		if next == len(sessions) {
			return model.Trace{}, false
		}
		return sessions[next][0], true
	}
}
