package count

import (
	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: what only a wrapper knows of its calls is kept.
//
// An agent's span may hold the sum of its calls, while the span of a streamed one has no
// usage. That call spent the rest. And a framework's span around a single call may be the
// only one to have its time to first token, its finish reason or its model.

// Transfer says that the call at the position To takes what it lacks from the span at From.
type Transfer struct {
	From, To int32
	// Rest is set if the call takes just these counts, which the span has beyond its other calls.
	Rest *record.Usage
}

// Apply fills in the record of the call from that of the other span.
func (x Transfer) Apply(call, other *record.Record) {
	if call.Model == 0 {
		call.Model = other.Model
		fillZero(&call.Provider, other.Provider)
	}
	if x.Rest != nil {
		call.Usage = *x.Rest
		return
	}
	fillFinish(&call.Labels, &other.Labels)
	fillUsage(&call.Usage, &other.Usage)
	call.Measures.Fill(&other.Measures)
}

// giveRest gives the last call that lacks usage what a wrapper has beyond its other calls, and
// reports whether it did. A call that failed spent nothing. A copy marks its wrappers as
// counted elsewhere, and may have left out some of their calls.
func (t *tree) giveRest(wrapper int32, own callSet) bool {
	n := &t.nodes[wrapper]
	rest, hasRest := sumOf(n.Usage).beyond(own.usage())
	if !hasRest || n.Flags.Has(record.CountedElsewhere) {
		return false
	}
	calls := own.where(func(calls *callGroup) bool { return !calls.hasTokens && !calls.isUnanswered }).latest()
	if calls == nil {
		return false
	}
	t.Transfers = append(t.Transfers, Transfer{From: wrapper, To: calls.last, Rest: &rest})
	t.nodes[calls.last].Usage = &rest
	calls.usage = sumOf(&rest)
	calls.hasTokens = true
	return true
}

// giveFacts fills in a wrapper's call, if it has just one and no counts that say otherwise.
func (t *tree) giveFacts(wrapper int32, own callSet) {
	var calls int32
	for _, group := range own {
		calls += group.calls
	}
	only := own.latest()
	if calls != 1 || only == nil {
		return
	}
	if n := &t.nodes[wrapper]; !n.hasTokens() || sumOf(n.Usage).agreesWith(only.usage) {
		t.Transfers = append(t.Transfers, Transfer{From: wrapper, To: only.last})
	}
}
