package query

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A Metric is a number that the store has for a span. Filters and rules share them.
type Metric struct {
	Name string
	Unit Unit
	// OfSpan is the span's own value, or false if it has none.
	OfSpan func(model.Span) (float64, bool)
	// OfTotals is the value for a sum of spans. It is nil unless values add up.
	OfTotals  func(model.Totals) float64
	OnlyCalls bool // only model calls have it
}

// summed makes a metric of a part of the totals.
func summed(name string, unit Unit, spent bool, part func(model.Totals) float64) *Metric {
	return &Metric{
		Name: name, Unit: unit, OnlyCalls: spent,
		OfTotals: part,
		OfSpan: func(s model.Span) (float64, bool) {
			if spent && !s.IsCall() || unit == Dollars && s.Unpriced() {
				return 0, false
			}
			return part(s.Own()), true
		},
	}
}

var metrics = []*Metric{
	{Name: "duration", Unit: Seconds, OfSpan: SpanSeconds},
	summed("cost", Dollars, true, func(t model.Totals) float64 { return t.Cost }),
	summed("tokens", Count, true, func(t model.Totals) float64 { return float64(t.Tokens()) }),
	summed("input_tokens", Count, true, func(t model.Totals) float64 { return float64(t.Input) }),
	summed("output_tokens", Count, true, func(t model.Totals) float64 { return float64(t.Output) }),
	summed("cache_read_tokens", Count, true, func(t model.Totals) float64 { return float64(t.CacheRead) }),
	summed("cache_write_tokens", Count, true, func(t model.Totals) float64 { return float64(t.CacheWrite) }),
	summed("reasoning_tokens", Count, true, func(t model.Totals) float64 { return float64(t.Reasoning) }),
	summed("calls", Count, false, func(t model.Totals) float64 { return float64(t.Calls) }),
	summed("errors", Count, false, func(t model.Totals) float64 { return float64(t.Errors) }),
	summed("spans", Count, false, func(t model.Totals) float64 { return float64(t.Spans) }),
	{Name: "tokens_per_s", OfSpan: func(s model.Span) (float64, bool) {
		speed := TokensPerSecond(s)
		return speed, speed > 0
	}},
	{Name: "depth", OfSpan: func(s model.Span) (float64, bool) { return float64(s.Depth()), true }},
}

func MetricNames() (names []string) {
	for _, m := range metrics {
		names = append(names, m.Name)
	}
	return names
}

func MetricNamed(name string) *Metric {
	if i := slices.IndexFunc(metrics, func(m *Metric) bool { return m.Name == name }); i >= 0 {
		return metrics[i]
	}
	return nil
}

// SpanSeconds tells a span that took no time from one whose time is unknown.
func SpanSeconds(s model.Span) (float64, bool) {
	d := s.Duration()
	return float64(d) / float64(time.Second), d > 0 || s.Start() != 0 && s.End() != 0
}

// WritingSeconds is the time that a call's output took: the server's own figure, or else all of the call.
func WritingSeconds(timing record.Measures, seconds float64) float64 {
	if timing[field.GenerateTime].Seconds() > 0 {
		return float64(timing[field.GenerateTime].Seconds())
	}
	return seconds
}

// TokensPerSecond is the speed of one call's output, or 0 if it was not timed.
func TokensPerSecond(span model.Span) float64 {
	seconds, _ := SpanSeconds(span)
	seconds = WritingSeconds(span.Measures(), seconds)
	if seconds == 0 {
		return 0
	}
	return float64(span.Usage().Output) / seconds
}

// CompareNumbers compares two measures, ignoring the rounding of sums: 0.1 + 0.2 is 0.3.
func CompareNumbers(value, limit float64) int {
	if math.Abs(value-limit) <= math.Abs(limit)*1e-12 {
		return 0
	}
	return cmp.Compare(value, limit)
}

// TraceSeconds tells a trace that took no time from one whose time is unknown.
func TraceSeconds(trace model.Trace) (float64, bool) {
	if d := trace.Duration(); d > 0 {
		return d.Seconds(), true
	}
	root := trace.Root()
	_, timed := SpanSeconds(root)
	return 0, timed && root.IsRecorded()
}
