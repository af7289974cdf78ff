package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: a ledger's row belongs to a span of the run that the row names.
//
// Hand-written agents often log their steps to one file and their tokens to a CSV, with a
// run id in both but no id of the call. The steps may have the same counts, other counts or
// none, and may not even say that they are calls. So the evidence is tried from the surest
// to the weakest, in the order of runRowRules.

// RunSpan is a span in a trace that names a run.
type RunSpan struct {
	Kind        record.Kind
	Flags       record.Flags
	Run         record.Symbol // its own or an ancestor's
	IsCall      bool
	HasChildren bool
}

// MaySpendRowOf reports whether the span is a candidate for the rows of a run: a call, or
// a recorded step that could be one, which belongs to no other run.
func (s RunSpan) MaySpendRowOf(run record.Symbol) bool {
	couldBeCall := s.Kind == record.KindNone && !s.HasChildren && !s.Flags.Has(record.Synthetic)
	return (s.IsCall || couldBeCall) && equalOrUnknown(s.Run, run)
}

// MatchRunRows sets Match in the rows of one run, given the spans that may have spent them.
// It changes the list of spans.
func MatchRunRows(rows, spans []Candidate) {
	spans = withoutSumOf(rows, spans)
	for _, rule := range runRowRules {
		rule.pair(rows, spans)
	}
}

// withoutSumOf leaves out the spans that name no model and have the sum of several rows. Until
// the rows have joined the run, such a line of totals looks like a call.
func withoutSumOf(rows, spans []Candidate) []Candidate {
	if len(rows) < 2 {
		return spans
	}
	var sum usageSum
	for _, row := range rows {
		sum = sum.plus(row.counts())
	}
	return slices.DeleteFunc(spans, func(span Candidate) bool { return span.Model == 0 && span.counts().agreesWith(sum) })
}

func (c *Candidate) counts() usageSum {
	return usageSum{input: int64(c.Input), output: int64(c.Output)}
}

// The first two rules are tried only on a span whose counts equal the row's.

func callWithCountsAndEnd(row, span *Candidate) bool {
	return callWithCounts(row, span) && endsTogether(row, span)
}

func callWithCounts(_, span *Candidate) bool { return span.IsCall && span.hasCounts() }

func callWithLabelsAndEnd(row, span *Candidate) bool {
	return isAlikeCall(row, span) && endsTogether(row, span)
}

// callWithLabels refuses a call that differs from the row in both its counts and its time.
func callWithLabels(row, span *Candidate) bool {
	isContradicted := span.hasCounts() && row.End != 0 && span.End != 0
	return isAlikeCall(row, span) && !isContradicted
}

func stepWithLabelsAndEnd(row, span *Candidate) bool {
	return stepWithLabels(row, span) && endsTogether(row, span)
}

// stepWithLabels asks for the same agent, since nothing else says that the step is a call.
func stepWithLabels(row, span *Candidate) bool {
	hasSameAgent := row.Agent != 0 && row.Agent == span.Agent
	return !span.IsCall && hasSameAgent && equalOrUnknown(row.Model, span.Model)
}

func isAlikeCall(row, span *Candidate) bool {
	return span.IsCall && equalOrUnknown(row.Model, span.Model) && equalOrUnknown(row.Agent, span.Agent)
}

func (c *Candidate) hasCounts() bool { return c.Input != 0 || c.Output != 0 }
