package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a copy of a sub-agent's span gives way to the sub-agent's own log.
//
// A recording or a redacted copy writes a sub-agent's spans into the trace that started it.
// If the original logs are opened beside that copy, the same spans arrive again in the
// sub-agent's own trace, where they do not merge with those of the copy.

// IsInlinedCopy reports whether a span is to be hidden. subAgentHas reports whether a trace
// that hangs in the span's own has a span with an id.
func IsInlinedCopy(id record.ID, flags record.Flags, subAgentHas func(record.ID) bool) bool {
	return flags.Has(record.InlinedSubAgent) && subAgentHas(id)
}
