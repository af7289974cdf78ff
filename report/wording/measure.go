package wording

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Fact is a labelled line of safe text.
type Fact struct{ Label, Text string }

// ListedMeasures are the measures that have no place of their own in the views, in the
// order of their table. The slice must not be changed.
var ListedMeasures = func() (listed []field.Measure) {
	for measure := range field.MeasureCount {
		if !measure.Row().OwnPlace {
			listed = append(listed, measure)
		}
	}
	return listed
}()

// Measures gives each of the ListedMeasures that a span has.
func Measures(span model.Span) []Fact {
	var facts []Fact
	amounts := span.Measures()
	for _, measure := range ListedMeasures {
		if amount := amounts[measure]; amount != 0 {
			facts = append(facts, Fact{Label: measure.Row().Title, Text: amountText(span, measure, amount)})
		}
	}
	return facts
}

func amountText(span model.Span, measure field.Measure, amount record.Amount) string {
	switch measure.Row().Quantity {
	case field.Seconds:
		return Seconds(float64(amount.Seconds()))
	case field.Count:
		return Count(amount.Count())
	default:
		return termtext.Clip(span.Trace().Snapshot().Text(amount.Word()), NameWidth)
	}
}
