package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a record that only adds to a span does not show as a span itself.
//
// OpenTelemetry logs name a span that may never arrive, Claude Code's telemetry logs each
// call a second time, and a ledger has a row for it. Shown as spans, these would be counted.
// What is left of a ledger or a plain log has no parent, and becomes a step of its trace.

// Place is where a record goes in the tree of its own trace.
type Place uint8

// The places.
const (
	UnderParent Place = iota // under the parent that it names, or else a root
	UnderRoot                // a step under the trace's root
	InLogs                   // no span, but listed with the trace's logs
	Hidden                   // not in this tree
)

// Joined is a record after the joins.
type Joined struct {
	Flags     record.Flags
	HasTokens bool
	HasParent bool
	// IsMatched says that its call is counted at another span.
	IsMatched bool
	// IsMoved says that it is an unmatched row that shows in another trace.
	IsMoved bool
}

// isBareLog is true of a log whose span is missing, unless it has counts and so stands for a call.
func isBareLog(r *Joined) bool { return r.Flags.Has(record.Attachment) && !r.HasTokens }

func showsElsewhere(r *Joined) bool { return r.IsMoved || r.IsMatched && MergesIntoMatch(r.Flags) }

// MergesIntoMatch reports whether a record disappears into the span at which its call is
// counted. A true span stays in its tree, as a repeat.
func MergesIntoMatch(flags record.Flags) bool {
	return flags.Has(record.LedgerRow | record.SecondReport)
}

func isLooseStep(r *Joined) bool {
	return r.Flags.Has(record.Anonymous) && !r.Flags.Has(record.OwnRoot) && !r.HasParent
}

// StepsNeedRoot reports whether a root must be made up for a trace's steps. They go under
// its only root if it has one, unless that is a call, which rows would turn into a wrapper.
func StepsNeedRoot(roots int, rootIsCall, hasRows bool) bool {
	return roots != 1 || rootIsCall && hasRows
}
