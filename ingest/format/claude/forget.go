package claude

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// forget lets go of the sub-agents whose spans are gone, and of old lines that led to one.
func (t *threads) forget(window *count.Window) {
	count.ForgetUnless(window, &t.subAgents, func(id record.Symbol, sub *subAgent) bool {
		isOnlyALine := id != sub.trace && t.subAgents[sub.trace] == sub
		return !isOnlyALine && window.HasTrace(sub.trace)
	})
}

// Forget implements reader.Forgetter.
func (rd sessionReducer) Forget(window *count.Window) { rd.threads.forget(window) }

// maxCallsOfTurn is how many calls of a turn without an end are kept for its result.
const maxCallsOfTurn = 10_000

// Forget implements reader.Forgetter.
func (rd *streamReducer) Forget(window *count.Window) {
	rd.threads.forget(window)
	count.Forget(window, &rd.latest)
	count.Forget(window, &rd.taken)
	rd.subAgents = slices.DeleteFunc(rd.subAgents, func(trace record.Symbol) bool { return !window.HasTrace(trace) })
	if excess := len(rd.calls) - maxCallsOfTurn; excess > 0 {
		rd.calls = slices.Clone(rd.calls[excess:])
		rd.lostCalls = true // the result cannot be shared out among calls that are gone
	}
}
