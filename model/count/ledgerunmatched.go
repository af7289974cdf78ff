package count

// Rule: a row that matches no span is a call of its own, in the nearest trace of its run.
//
// An agent's log may leave out calls that its ledger has, such as retries. They were paid
// for, so they count, and they show with the request that was at work at the time.

// TraceOfUnmatchedRow returns the trace of a run that shows a row, or zero if the run has none.
func TraceOfUnmatchedRow(row Candidate, traces Timeline[TraceKey]) TraceKey {
	return traces.Nearest(row.End)
}
