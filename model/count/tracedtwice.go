package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: two traces of different shape, with the same counts at the same time, are in doubt.
//
// A framework's own tracing and another library's may each make a trace of one run, and share
// no id. Two requests that were sent at once can have equal counts too, but their roots have
// one name.

// TracedTwice is the doubt about the second of such traces.
var TracedTwice = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount | record.OnOutcome,
	Text:    "{trace has|traces have} the counts and the time of another, and both are counted; is the program instrumented twice?",
}

// TraceSummary is what two traces of one run have in common, and the name of the root.
type TraceSummary struct {
	Input, Output int64
	Time          Interval
	Root          record.Symbol
}

// MayBeOneRun reports whether two traces may be of one run.
func MayBeOneRun(a, b TraceSummary) bool {
	hasSameCounts := a.Output != 0 && a.Output == b.Output && a.Input == b.Input
	isTimed := a.Time.Start < a.Time.End && b.Time.Start < b.Time.End
	return hasSameCounts && isTimed && mayOverlap(a.Time, b.Time, 0) && knownToDiffer(a.Root, b.Root)
}
