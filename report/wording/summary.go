package wording

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
)

const (
	// Dot stands between the parts of a line.
	Dot = " · "
	// IDWidth is the most cells that an id takes in a line.
	IDWidth = 64
)

// Spending sums up calls: "3 calls · 3,000 in, 610 out · $0.018150".
func Spending(t model.Totals) string {
	if t.Calls == 0 {
		return "no model calls"
	}
	return termtext.JoinPresent(Dot, Plural(t.Calls, "call"), TokenParts(t), ExactCost(t))
}

// TraceLine names a trace and says when it ran.
func TraceLine(trace model.Trace) string {
	return termtext.JoinPresent(Dot, "trace "+termtext.Clip(trace.ID(), IDWidth), Stamp(trace.Start()), Duration(trace.Duration()))
}

// GrandTotal sums up many traces.
func GrandTotal(t model.Totals) string {
	return termtext.JoinPresent(Dot, Plural(t.Traces, "trace"), Plural(t.Spans, "span"), Spending(t))
}

// PriceHint says how to price the calls in traces that have no price, or is "".
func PriceHint(traces ...model.Trace) string {
	if len(traces) == 0 {
		return ""
	}
	whole := query.Only(traces[0].Snapshot(), traces...)
	models := whole.UnpricedModels()
	if len(models) == 0 {
		return ""
	}
	for i, name := range models {
		models[i] = termtext.Clip(name, IDWidth)
	}
	flags, more := priceFlags(models)
	return "No price for " + Plural(whole.Totals().Unpriced, "call") + ": add " + flags + If(more > 0, " and so on") +
		", in dollars per million tokens" + OrUpdatePrices + "."
}

// If returns text if it is shown, and else "".
func If(shown bool, text string) string {
	if shown {
		return text
	}
	return ""
}

// CostShare says what part of its trace's cost a span accounts for, or of its tokens if
// the trace cost nothing. It is "" for a free span in a trace that was not free.
func CostShare(span model.Span) string {
	whole := span.Trace().Totals()
	share := Percent(analysis.Share(span.Totals(), whole))
	switch {
	case whole.Cost == 0:
		return share + " of the trace's tokens"
	case span.Totals().Cost == 0:
		return ""
	case whole.Unpriced > 0:
		return share + " of the trace's known cost"
	default:
		return share + " of the trace's cost"
	}
}

// TimeShare writes a span's part of its trace's time, or "" if it has none.
func TimeShare(a *analysis.Analysis, span model.Span) string {
	if share := a.TimeShare(span); share > 0 {
		return Percent(share)
	}
	return ""
}
