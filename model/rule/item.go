package rule

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// An item is one thing that a rule measures: a span, or a whole trace.
type item struct {
	at            int64 // when it ended, or 0 if unknown
	value, weight float64
	itemID
}

type itemID struct {
	trace model.TraceKey
	span  model.Handle // 0 for a whole trace
}

// inOrder sorts items by time, and those of one time as they arrived.
func inOrder(a, b item) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Or(cmp.Compare(a.span, b.span), cmp.Compare(a.trace, b.trace))
}

// A rate is a share of traces, or else of the spans that ofSpan gives a weight.
type rate struct {
	name, of     string
	ofSpan       func(model.Span) (value, weight float64)
	moreIsBetter bool
}

var rates = []*rate{
	{name: "error_rate", of: "trace"},
	{name: "length_rate", of: "call", ofSpan: func(s model.Span) (float64, float64) { return finishShare(s, query.IsTruncated(s)) }},
	{name: "filtered_rate", of: "call", ofSpan: func(s model.Span) (float64, float64) { return finishShare(s, query.IsFiltered(s)) }},
	{name: "span_error_rate", of: "span", ofSpan: func(s model.Span) (float64, float64) {
		return float64(one(s.Failed())), float64(one(s.IsRecorded()))
	}},
	{name: "cache_hit_rate", of: "call", moreIsBetter: true, ofSpan: func(s model.Span) (float64, float64) {
		return float64(s.Usage().CacheRead), float64(s.Usage().Input)
	}},
}

func finishShare(s model.Span, counts bool) (value, weight float64) {
	return float64(one(counts)), float64(one(counts || s.IsCall()))
}

// fewestForRate is how many items a window needs before its rate is judged.
const fewestForRate = 10

// Measures names what the rule's items are: "trace", "span" or "call".
func (r *Rule) Measures() string {
	switch {
	case r.rate != nil:
		return r.rate.of
	case r.metric.Name == "duration" && r.where == nil:
		return "trace"
	// A sum is the same over spans as over traces, and spans say when it was spent.
	case r.where == nil && r.metric.OfTrace != nil && r.form != summing:
		return "trace"
	case r.metric.OnlyCalls:
		return "call"
	}
	return "span"
}

// mostItems is about how many items the spans with these totals make.
func (r *Rule) mostItems(totals model.Totals) int32 {
	switch r.Measures() {
	case "trace":
		return totals.Traces
	case "call":
		return totals.Calls
	}
	return totals.Spans
}

// appendItems adds what the rule measures in one trace.
func (r *Rule) appendItems(items []item, matches query.Matches) []item {
	trace := matches.Trace()
	if r.Measures() == "trace" {
		if value, ok := r.ofTrace(matches); ok {
			items = append(items, item{trace.End(), value, 1, itemID{trace: trace.Key()}})
		}
		return items
	}
	for span := range matches.Spans() {
		if value, weight := r.ofSpan(span); weight > 0 && !query.IsStandIn(span) {
			items = append(items, item{cmp.Or(span.End(), span.Start()), value, weight, itemID{trace.Key(), span.Handle()}})
		}
	}
	return items
}

func (r *Rule) ofTrace(matches query.Matches) (float64, bool) {
	if r.rate == nil && r.metric.OfTrace == nil {
		return query.TraceSeconds(matches.Trace())
	}
	if r.rate != nil {
		return float64(one(matches.Totals().Errors > 0)), true
	}
	return r.metric.OfTrace(matches)
}

func (r *Rule) ofSpan(span model.Span) (value, weight float64) {
	if r.rate != nil {
		return r.rate.ofSpan(span)
	}
	value, ok := r.metric.OfSpan(span)
	return value, float64(one(ok))
}
