package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: where only the outer of two nested spans has tokens, it is counted in place of the inner.
//
// An instrumented client often misses the usage of a streamed reply, which the framework
// around it does record. The two spans are one call. If there are several inner calls, the
// earlier ones are attempts that failed, and still count.

// isOuterCall reports whether a span has tokens, and the calls that it could be repeating have none.
func isOuterCall(span Span, own callSet) bool {
	return span.hasTokens() && !slices.ContainsFunc(own, hasTokens)
}

// replaceInnerCall counts the span at outer in place of the last of its own calls. It takes that
// call out of own, so that the spans further up see only the outer one.
func (t *tree) replaceInnerCall(outer int32, own callSet) {
	calls := own.latest()
	if calls == nil || t.nodes[outer].Role == Repeat {
		return // one of the two is counted elsewhere already
	}
	inner := &t.nodes[calls.last]
	inner.Role = Repeat
	// The client has the finish reason from the provider, and the framework may reword it.
	if inner.Finish != record.FinishNone {
		inner.Role = InnerCall
		t.nodes[outer].Role = OuterCall
	}
	t.Transfers = append(t.Transfers, Transfer{From: calls.last, To: outer})
	calls.calls--
	calls.last = nowhere
}
