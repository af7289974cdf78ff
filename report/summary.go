package report

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

const (
	dot     = " · "
	idWidth = 64
)

// spending sums up calls: "3 calls · 3,000 in, 610 out · $0.018150".
func spending(t model.Totals) string {
	if t.Calls == 0 {
		return "no model calls"
	}
	return JoinPresent(dot, Plural(t.Calls, "call"), TokenParts(t), ExactCost(t))
}

// traceLine names a trace and says when it ran.
func traceLine(trace model.Trace) string {
	return JoinPresent(dot, "trace "+Clip(trace.ID(), idWidth), Stamp(trace.Start()), Duration(trace.Duration()))
}

// grandTotal sums up many traces.
func grandTotal(t model.Totals) string {
	return JoinPresent(dot, Plural(t.Traces, "trace"), Plural(t.Spans, "span"), spending(t))
}

// priceHint says how to price the calls in traces that have no price, or is "".
func priceHint(traces ...model.Trace) string {
	if len(traces) == 0 {
		return ""
	}
	whole := query.Only(traces[0].Snapshot(), traces...)
	models := whole.UnpricedModels()
	if len(models) == 0 {
		return ""
	}
	for i, name := range models {
		models[i] = Clip(name, idWidth)
	}
	flags, more := priceFlags(models)
	return "No price for " + Plural(whole.Totals().Unpriced, "call") + ": add " + flags + when(more > 0, " and so on") +
		", in dollars per million tokens."
}

// ShortID is enough of an id to find it again with --trace.
func ShortID(id string) string {
	const hexDigits, longest = 12, 24
	if len(id) > longest && strings.Trim(id, "0123456789abcdefx-") == "" {
		return id[:hexDigits]
	}
	return Clip(id, longest)
}
