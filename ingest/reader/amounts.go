package reader

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// MaxCost is more dollars than any one call costs.
const MaxCost = 1e6

// assignCost stores dollars. Producers write zero when they do not know the price.
func (s *Builder) assignCost(key *Key, value Value) bool {
	text := value.Text
	cost, ok := scalar.Number(text)
	if !ok {
		if strings.ContainsFunc(text, unicode.IsDigit) {
			s.Doubt(notDollars)
		}
		return false
	}
	if cost == 0 {
		s.billing.costIsZero = s.billing.costIsZero || key.Meaning == field.Cost
		return false
	}
	if key.PerDollar != 0 {
		cost /= key.PerDollar
	}
	if cost < 0 || cost >= MaxCost {
		s.batch.leaveOut(record.OnCost, "%s %sis negative or absurd, so it was left out", key.Text, quoteIfNumeric(text))
		return false
	}
	s.billing.keyNamesDollars = key.namesDollars
	switch key.Meaning {
	case field.Cost:
		s.Cost = cost
	case field.InputCost:
		s.inputCost = cost
	case field.OutputCost:
		s.outputCost = cost
	case field.UpstreamCost:
		s.billing.upstreamCost = cost
	default:
		panicNoField(key.Meaning)
	}
	return true
}

var notDollars = record.Doubt{
	Kind:    record.Unread,
	Figures: record.OnCost,
	Text:    "{call has|calls have} a cost that is no number of dollars, so it is left out",
}

// deriveCost adds up the two sides of the cost, if there is no total and neither is missing.
// It leaves out a cost in another currency.
func (s *Builder) deriveCost() {
	hasOutputCost := s.outputCost != 0 || s.Usage.Output == 0
	if s.Cost == 0 && s.inputCost != 0 && hasOutputCost {
		s.Cost = s.inputCost + s.outputCost
	}
	if s.billing.isInOtherCurrency && s.Cost != 0 && !s.billing.keyNamesDollars {
		s.Cost = 0
		s.Doubt(notDollars)
	}
}

// assignMeasure stores the value of any row of the table of measures.
func (s *Builder) assignMeasure(key *Key, value Value) bool {
	text := value.Text
	var amount record.Amount
	switch quantity := key.Measure.Row().Quantity; quantity {
	case field.Seconds:
		duration, doubt, ok := s.readDuration(key, text)
		if !ok {
			return false
		}
		s.doubtIfAny(doubt)
		amount = record.SecondsAmount(float32(float64(duration) / float64(time.Second)))
	case field.Count:
		count, err := scalar.Count(text)
		if key.Measure == field.Requests && errors.Is(err, scalar.ErrNotCount) {
			return false // a key such as "calls" may hold anything
		}
		if err != nil {
			s.batch.leaveOut(record.OnTokenParts|record.OnCost, "%s %s%s, so it was left out", key.Text, quoteIfNumeric(text), err)
			return false
		}
		amount = record.Amount(count)
	case field.Word:
		word, ok := key.ReadWord(text)
		if !ok {
			return false
		}
		if word != "" {
			amount = record.Amount(s.batch.Symbol(word))
		}
	default:
		panic(fmt.Sprintf("reader: quantity %d cannot be read", quantity))
	}
	s.Measures[key.Measure] = amount
	return true
}

// quoteIfNumeric returns a faulty value in quotes and with a space after it, for a message.
// It returns "" unless the value looks like a number or a time, and so cannot be content.
func quoteIfNumeric(text string) string {
	const maxLength = 40
	if text == "" || len(text) > maxLength || strings.Trim(text, "0123456789 .,:/+-eETZAPM") != "" {
		return ""
	}
	return `"` + text + `" `
}
