package query

import (
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// This file makes keys of the rows of field.Measure. Every row without a place of its
// own in the views is a label, and is a metric too unless its values are words.

// NumberMeasures lists the measures that are metrics, in the order of the table.
func NumberMeasures() []field.Measure {
	var measures []field.Measure
	for measure := range field.MeasureCount {
		if row := measure.Row(); !row.OwnPlace && row.Quantity != field.Word {
			measures = append(measures, measure)
		}
	}
	return measures
}

// CountedMeasures returns the measures that count at a span. One that only repeats a
// call which is counted elsewhere has none, so that sums take each call once.
func CountedMeasures(span model.Span) model.SpanMeasures {
	if span.IsWrapper() || span.IsRepeat() {
		return model.SpanMeasures{}
	}
	return span.StoredMeasures()
}

// NumberOf returns an amount of one of NumberMeasures, in seconds or as a count.
func NumberOf(measure field.Measure, amount record.Amount) float64 {
	if measure.Row().Quantity == field.Seconds {
		return percentile.Widen(amount.Seconds())
	}
	return float64(amount.Count())
}

// measureOf returns a span's value for one of NumberMeasures, or false if it has none.
func measureOf(span model.Span, measure field.Measure) (float64, bool) {
	amount := CountedMeasures(span).Get(measure)
	if amount == 0 {
		return 0, false
	}
	return NumberOf(measure, amount), true
}

func measureMetrics() []*Metric {
	var metrics []*Metric
	for _, measure := range NumberMeasures() {
		metrics = append(metrics, measureMetric(measure))
	}
	return metrics
}

func measureMetric(measure field.Measure) *Metric {
	metric := &Metric{
		Name:    measure.Row().Name,
		Figures: record.OnTokenParts,
		OfSpan:  func(span model.Span) (float64, bool) { return measureOf(span, measure) },
	}
	if measure.Row().Quantity == field.Seconds {
		metric.Unit = Seconds
		metric.Figures = record.OnDuration
		metric.LessIsBetter = true
		return metric
	}
	metric.OfTrace = func(matches Matches) (sum float64, found bool) {
		for span := range matches.Spans() {
			if value, ok := measureOf(span, measure); ok {
				sum += value
				found = true
			}
		}
		return sum, found
	}
	return metric
}

func measureLabels() []*Label {
	var labels []*Label
	for measure := range field.MeasureCount {
		switch row := measure.Row(); {
		case row.OwnPlace:
		case row.Quantity == field.Word:
			word := func(span model.Span) record.Symbol { return span.Measures()[measure].Word() }
			labels = append(labels, symbolLabel(row.Name, field.Measured, isWhole, word))
		default:
			labels = append(labels, numberLabel(measure))
		}
	}
	return labels
}

// numberLabel writes a measure as a filter reads it, such as 3 or 0.82s.
func numberLabel(measure field.Measure) *Label {
	suffix := ""
	if measure.Row().Quantity == field.Seconds {
		suffix = "s"
	}
	return &Label{
		name: measure.Row().Name,
		fits: isWhole,
		code: func(span model.Span) uint64 { return uint64(CountedMeasures(span).Get(measure)) },
		text: func(span model.Span, _ *time.Location) string {
			value, ok := measureOf(span, measure)
			if !ok {
				return ""
			}
			return strconv.FormatFloat(value, 'f', -1, 64) + suffix
		},
	}
}
