package stats

import (
	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// MeasureSummary describes the values that the spans of a group have for one measure.
type MeasureSummary struct {
	Measure field.Measure
	Spans   int     // how many have the measure
	Sum     float64 // in seconds, or a count
	// Latency is set only for a length of time.
	Latency Latency
}

// Summary returns the group's summary of a measure, or false if none of its spans has it.
func (g *Group) Summary(measure field.Measure) (MeasureSummary, bool) {
	for _, summary := range g.Measures {
		if summary.Measure == measure {
			return summary, true
		}
	}
	return MeasureSummary{}, false
}

var numberMeasures = query.NumberMeasures()

var numberMeasureSet = func() (set record.MeasureSet) {
	for _, measure := range numberMeasures {
		set |= 1 << measure
	}
	return set
}()

// measureSamples has the values of each of numberMeasures, at the same index. It stays
// nil until there is a value.
type measureSamples []percentile.Samples

func (m *measureSamples) at(i int) *percentile.Samples {
	if *m == nil {
		*m = make(measureSamples, len(numberMeasures))
	}
	return &(*m)[i]
}

func (m *measureSamples) add(measures model.SpanMeasures) {
	for i, measure := range numberMeasures {
		if amount := measures.Get(measure); amount != 0 {
			m.at(i).Add(query.NumberOf(measure, amount))
		}
	}
}

func (m *measureSamples) merge(other measureSamples) {
	for i := range other {
		m.at(i).Merge(&other[i])
	}
}

func (m *measureSamples) summaries() []MeasureSummary {
	var summaries []MeasureSummary
	for i := range *m {
		samples := m.at(i)
		if samples.Len() == 0 {
			continue
		}
		summary := MeasureSummary{Measure: numberMeasures[i], Spans: samples.Len(), Sum: samples.Sum()}
		if summary.Measure.Row().Quantity == field.Seconds {
			summary.Latency = latencyOf(samples)
			summary.Sum = summary.Latency.Sum
		}
		summaries = append(summaries, summary)
	}
	return summaries
}
