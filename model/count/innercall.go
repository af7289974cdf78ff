package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: where only the outer of two nested spans has tokens, it is counted in place of the inner.
//
// An instrumented client often misses the usage of a streamed reply, which the framework
// around it does record. The two spans are one call. If there are several inner calls, the
// earlier ones are attempts that failed, and still count.

// isOuterCall is for a span that claims a call and is no wrapper.
func isOuterCall(span Span, below Below) bool { return repeatable(span, below) != noCall }

// IsInnerCall reports whether an OuterCall may replace one of its descendants that is
// counted as a call. It replaces the last such, which becomes a Repeat.
func IsInnerCall(inner Span) bool { return !inner.hasTokens() }

// InnerCallKeepsFinish reports whether the finish reason is counted at the inner span, and
// so not at the outer. The client has it from the provider, and the framework may reword it.
func InnerCallKeepsFinish(inner Span) bool { return inner.Finish != record.FinishNone }
