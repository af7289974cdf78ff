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

// A metric is a number that the store has for a span. Filters and rules share them.
type metric struct {
	name string
	unit Unit
	// ofSpan is the span's own value, or false if it has none.
	ofSpan func(model.Span) (float64, bool)
	// ofTotals is the value for a sum of spans. It is nil unless values add up.
	ofTotals func(model.Totals) float64
	spent    bool // only model calls have it
}

// summed makes a metric of a part of the totals.
func summed(name string, unit Unit, spent bool, part func(model.Totals) float64) *metric {
	return &metric{
		name: name, unit: unit, spent: spent,
		ofTotals: part,
		ofSpan: func(s model.Span) (float64, bool) {
			if spent && !s.IsCall() || unit == Dollars && s.Unpriced() {
				return 0, false
			}
			return part(s.Own()), true
		},
	}
}

var metrics = []*metric{
	{name: "duration", unit: Seconds, ofSpan: secondsOf},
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
	{name: "tokens_per_s", ofSpan: func(s model.Span) (float64, bool) {
		speed := TokensPerSecond(s)
		return speed, speed > 0
	}},
	{name: "depth", ofSpan: func(s model.Span) (float64, bool) { return float64(s.Depth()), true }},
}

func metricNames() (names []string) {
	for _, m := range metrics {
		names = append(names, m.name)
	}
	return names
}

func metricNamed(name string) *metric {
	if i := slices.IndexFunc(metrics, func(m *metric) bool { return m.name == name }); i >= 0 {
		return metrics[i]
	}
	return nil
}

// secondsOf tells a span that took no time from one whose time is unknown.
func secondsOf(s model.Span) (float64, bool) {
	d := s.Duration()
	return float64(d) / float64(time.Second), d > 0 || s.Start() != 0 && s.End() != 0
}

// writingSeconds is the time that a call's output took: the server's own figure, or else all of the call.
func writingSeconds(timing record.Measures, seconds float64) float64 {
	if timing[field.GenerateTime].Seconds() > 0 {
		return float64(timing[field.GenerateTime].Seconds())
	}
	return seconds
}

// TokensPerSecond is the speed of one call's output, or 0 if it was not timed.
func TokensPerSecond(span model.Span) float64 {
	seconds, _ := secondsOf(span)
	return ratio(float64(span.Usage().Output), writingSeconds(span.Measures(), seconds))
}

// order compares two measures, ignoring the rounding of sums: 0.1 + 0.2 is 0.3.
func order(value, limit float64) int {
	if math.Abs(value-limit) <= math.Abs(limit)*1e-12 {
		return 0
	}
	return cmp.Compare(value, limit)
}
