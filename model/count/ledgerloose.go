package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a row whose run no span names belongs to a span with the same counts, model and end.
//
// Such a row is called loose. It comes from a ledger kept beside OpenTelemetry tracing that
// knows nothing of the ledger's run ids, or from one without any. With no run to narrow the
// search, all of the evidence must agree.

// MaySpendLooseRow reports whether a span is a candidate for loose rows.
func MaySpendLooseRow(usage record.Usage, countedElsewhere bool) bool {
	return usage.Tokens() > 0 && !countedElsewhere
}

// MatchLooseRows sets Match in the loose rows and in the spans that may have spent them.
func MatchLooseRows(rows, spans []Candidate) {
	rowRule{byCounts, fitsLooseRow}.pair(rows, spans)
}

func fitsLooseRow(row, span *Candidate) bool {
	// A ledger tends to hold the name that was asked for, not the one that answered.
	hasSameModel := equalOrUnknown(row.Model, span.Model) || row.Model == span.RequestModel
	// No span names the row's run, so a run that this one names is another.
	isOtherRun := row.NamesRun && span.NamesRun
	return hasSameModel && !isOtherRun && endsTogether(row, span)
}
