package query

import (
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Metric is a number that the store has for a span, such as its cost. Filters and
// rules share the metrics.
type Metric struct {
	Name string
	Unit Unit
	// Figures says which doubts bear on the metric.
	Figures record.Figures
	// OfSpan returns the span's own value, or false if it has none.
	OfSpan func(model.Span) (float64, bool)
	// OfTrace returns the sum over the selected spans of a trace, or false if there is
	// none. It is nil for a metric whose values do not add up.
	OfTrace func(Matches) (float64, bool)
	// OnlyCalls says that the metric comes from the tokens of model calls.
	OnlyCalls bool
	// LessIsBetter says that a rule which demands a high value is probably a slip.
	LessIsBetter bool

	// The rest is for a metric that is not built in. See ParseMetric and Selection.Read.

	// Score is the model.Score.Key of the scores that the metric stands for, if it does.
	Score     string
	attribute *attributeKey
	key       Token // as it was typed
}

// Duration is the metric of how long a span took.
var Duration = &Metric{Name: "duration", Figures: record.OnDuration, Unit: Seconds, OfSpan: SpanSeconds, LessIsBetter: true}

var metrics = append([]*Metric{
	Duration,
	summed(Metric{Name: "cost", Figures: record.OnCost, Unit: Dollars, OnlyCalls: true, LessIsBetter: true}, func(t model.Totals) float64 { return t.Cost }),
	summed(Metric{Name: "tokens", Figures: record.OnTotal, OnlyCalls: true, LessIsBetter: true}, func(t model.Totals) int64 { return t.Tokens() }),
	summed(Metric{Name: "input_tokens", Figures: record.OnInput, OnlyCalls: true, LessIsBetter: true}, func(t model.Totals) int64 { return t.Input }),
	summed(Metric{Name: "output_tokens", Figures: record.OnOutput, OnlyCalls: true, LessIsBetter: true}, func(t model.Totals) int64 { return t.Output }),
	summed(Metric{Name: "cache_read_tokens", Figures: record.OnTokenParts, OnlyCalls: true}, func(t model.Totals) int64 { return t.CacheRead }),
	summed(Metric{Name: "cache_write_tokens", Figures: record.OnTokenParts, OnlyCalls: true, LessIsBetter: true}, func(t model.Totals) int64 { return t.CacheWrite }),
	summed(Metric{Name: "reasoning_tokens", Figures: record.OnTokenParts, OnlyCalls: true, LessIsBetter: true}, func(t model.Totals) int64 { return t.Reasoning }),
	summed(Metric{Name: "calls", Figures: record.OnCount}, func(t model.Totals) int32 { return t.Calls }),
	summed(Metric{Name: "errors", Figures: record.OnOutcome, LessIsBetter: true}, func(t model.Totals) int32 { return t.Errors }),
	summed(Metric{Name: "spans", Figures: record.OnCount}, func(t model.Totals) int32 { return t.Spans }),
	{Name: "tokens_per_s", Figures: record.OnOutput | record.OnDuration, OfSpan: func(span model.Span) (float64, bool) {
		speed := TokensPerSecond(span)
		return speed, speed > 0
	}},
	{Name: "depth", Figures: record.OnCount, LessIsBetter: true, OfSpan: func(span model.Span) (float64, bool) { return float64(span.Depth()), true }},
}, measureMetrics()...)

// summed completes a metric whose value is a part of model.Totals.
func summed[T int32 | int64 | float64](metric Metric, part func(model.Totals) T) *Metric {
	metric.OfTrace = func(matches Matches) (float64, bool) { return float64(part(matches.Totals())), true }
	metric.OfSpan = func(span model.Span) (float64, bool) {
		if metric.OnlyCalls && !span.IsCall() {
			return 0, false
		}
		if metric.Unit == Dollars && span.Unpriced() {
			return 0, false
		}
		return float64(part(span.Own())), true
	}
	return &metric
}

// metricNames lists the built-in keys whose values are numbers.
func metricNames() []string {
	names := make([]string, len(metrics))
	for i, metric := range metrics {
		names[i] = metric.Name
	}
	return names
}

// MetricNamed returns the metric whose canonical key is name, or nil.
func MetricNamed(name string) *Metric {
	for _, metric := range metrics {
		if metric.Name == name {
			return metric
		}
	}
	return nil
}

// SpanSeconds returns how long a span took. It returns false if that is unknown, which
// differs from a span that took no time.
func SpanSeconds(span model.Span) (seconds float64, known bool) {
	duration := span.Duration()
	known = duration > 0 || span.Start() != 0 && span.End() != 0
	return float64(duration) / float64(time.Second), known
}

// TraceSeconds is SpanSeconds for a whole trace.
func TraceSeconds(trace model.Trace) (seconds float64, known bool) {
	if duration := trace.Duration(); duration > 0 {
		return duration.Seconds(), true
	}
	root := trace.Root()
	_, timed := SpanSeconds(root)
	return 0, timed && root.IsRecorded()
}

// WritingSeconds returns the time that a call's output took: the server's own figure
// if there is one, or else the time of the whole call.
func WritingSeconds(generateTime record.Amount, callSeconds float64) float64 {
	if seconds := generateTime.Seconds(); seconds > 0 {
		return float64(seconds)
	}
	return callSeconds
}

// TokensPerSecond returns the speed of one call's output, or 0 if it was not timed.
func TokensPerSecond(span model.Span) float64 {
	callSeconds, _ := SpanSeconds(span)
	seconds := WritingSeconds(span.Measures()[field.GenerateTime], callSeconds)
	if seconds == 0 {
		return 0
	}
	return float64(span.Usage().Output) / seconds
}
