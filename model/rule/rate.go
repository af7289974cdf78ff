package rule

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// rate is a share that a rule can limit: the sum of its samples' values over the sum of
// their weights.
type rate struct {
	name       string
	sampleKind string
	figures    record.Figures // says which doubts bear on it
	// ofSpan gives a weight of 0 to a span that takes no part. It is nil for error_rate,
	// the one rate of whole traces.
	ofSpan       func(model.Span) (value, weight float64)
	moreIsBetter bool
}

var rates = []*rate{
	{name: "error_rate", figures: record.OnOutcome | record.OnCount, sampleKind: perTrace},
	{name: "length_rate", figures: record.OnOutcome | record.OnCount, sampleKind: perCall, ofSpan: shareOfCalls(query.IsTruncated)},
	{name: "filtered_rate", figures: record.OnOutcome | record.OnCount, sampleKind: perCall, ofSpan: shareOfCalls(query.IsFiltered)},
	{name: "span_error_rate", figures: record.OnOutcome | record.OnCount, sampleKind: perSpan, ofSpan: func(span model.Span) (float64, float64) {
		return oneIf(span.Failed()), oneIf(span.IsRecorded())
	}},
	{name: "cache_hit_rate", figures: record.OnTokenParts | record.OnInput, sampleKind: perCall, moreIsBetter: true, ofSpan: func(span model.Span) (float64, float64) {
		return float64(span.Usage().CacheRead), float64(span.Usage().Input)
	}},
}

// fewestForRate is how many samples a window needs before its rate is judged.
const fewestForRate = 10

func rateNamed(name string) *rate {
	for _, candidate := range rates {
		if candidate.name == name {
			return candidate
		}
	}
	return nil
}

// shareOfCalls measures the calls that pass a test. A span that passes takes part even
// if it is not counted as a call, so that no such finish is missed.
func shareOfCalls(test func(model.Span) bool) func(model.Span) (value, weight float64) {
	return func(span model.Span) (float64, float64) {
		if test(span) {
			return 1, 1
		}
		return 0, oneIf(span.IsCall())
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
