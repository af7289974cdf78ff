package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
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
	return joinPresent(dot, Plural(t.Calls, "call"), TokenParts(t), ExactCost(t))
}

// traceLine names a trace and says when it ran.
func traceLine(trace model.Trace) string {
	return joinPresent(dot, "trace "+Clip(trace.ID(), idWidth), Stamp(trace.Start()), Duration(trace.Duration()))
}

// grandTotal sums up many traces.
func grandTotal(t model.Totals) string {
	return joinPresent(dot, Plural(t.Traces, "trace"), Plural(t.Spans, "span"), spending(t))
}

// priceHint says how to price the calls in traces that have no price, or is "".
func priceHint(traces ...model.Trace) string {
	const listed = 3
	models, calls := map[string]bool{}, 0
	for _, trace := range traces {
		if trace.Totals().Unpriced == 0 {
			continue
		}
		for span := range trace.Spans() {
			if span.Unpriced() {
				models[span.Model()] = true
				calls++
			}
		}
	}
	if calls == 0 {
		return ""
	}
	names := slices.Sorted(maps.Keys(models))
	flags := make([]string, min(len(names), listed))
	for i := range flags {
		flags[i] = PriceFlag(Clip(names[i], idWidth))
	}
	if len(names) > listed {
		flags = append(flags, "and so on")
	}
	return "No price for " + Plural(calls, "call") + ": add " + strings.Join(flags, " ") + ", in dollars per million tokens."
}
