package reader

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func (s *Builder) takeCount(key *Key, text string) bool {
	m := key.Meaning
	count, err := Count(text)
	if err != nil {
		// A key such as "tokens" may hold something else.
		if m != field.TotalTokens || !errors.Is(err, scalar.ErrNotCount) {
			s.refuse(key.Text, text, err)
		}
		return false
	}
	switch m {
	case field.InputTokens:
		s.Usage.Input = count
	case field.OutputTokens:
		s.Usage.Output = count
	case field.CacheRead:
		s.Usage.CacheRead = count
	case field.CacheWrite:
		s.Usage.CacheWrite = count
	case field.CacheWriteHour:
		s.Usage.CacheWriteHour = count
	case field.Reasoning:
		s.Usage.Reasoning = count
	default:
		s.Total = count
	}
	return true
}

// Add adds a member of object, if it is there, to a sum of tokens.
func (s *Builder) Add(sum *uint32, object *fastjson.Value, key string) {
	value := s.batch.Value(object.Get(key))
	if IsBlank(value.Text) || value.Type == field.JSON {
		return
	}
	switch count, err := Count(value.Text); {
	case err != nil:
		s.refuse(key, value.Text, err)
	case *sum+count > record.MaxTokens:
		s.refuse("the sum with "+key, "", scalar.ErrTooLarge)
	default:
		*sum += count
	}
}

// refuse reports a count that cannot be right, so that Done drops the draft.
func (s *Builder) refuse(key, text string, cause error) {
	if !s.broken {
		s.batch.Skip("%s %s%s", key, quoted(text), cause)
	}
	s.broken = true
}

// quoted shows a faulty value if it is made of digits, and so cannot be content.
func quoted(text string) string {
	if text == "" || len(text) > 40 || strings.Trim(text, "0123456789 .,:/+-eETZAPM") != "" {
		return ""
	}
	return `"` + text + `" `
}

// maxCost is more dollars than any one call costs.
const maxCost = 1e6

func (s *Builder) takeCost(key *Key, text string) bool {
	cost, ok := Number(text)
	if !ok || cost == 0 {
		return false
	}
	if cost < 0 || cost >= maxCost {
		s.batch.Warn("%s %sis negative or absurd, so it was left out", key.Text, quoted(text))
		return false
	}
	switch key.Meaning {
	case field.InputCost:
		s.inputCost = cost
	case field.OutputCost:
		s.outputCost = cost
	default:
		s.Cost = cost
	}
	return true
}

// readDuration reads a length of time, and reports a value that is none.
func (s *Builder) readDuration(key *Key, text string) (time.Duration, bool) {
	duration, ok := Duration(text, key.Unit)
	if !ok {
		s.batch.Warn("%s %sis not a length of time, so it was left out", key.Text, quoted(text))
	}
	return duration, ok
}

func (s *Builder) takeDuration(key *Key, text string) bool {
	duration, ok := s.readDuration(key, text)
	if ok {
		s.Duration = duration
	}
	return ok
}

// takeMeasure reads the value of any row of the table of measures.
func (s *Builder) takeMeasure(key *Key, text string) bool {
	var amount record.Amount
	switch key.Measure.Row().Quantity {
	case field.Seconds:
		duration, ok := s.readDuration(key, text)
		if !ok {
			return false
		}
		amount = record.SecondsAmount(float32(float64(duration) / float64(time.Second)))
	case field.Count:
		count, err := Count(text)
		if err != nil {
			s.batch.Warn("%s %s%s, so it was left out", key.Text, quoted(text), err)
			return false
		}
		amount = record.Amount(count)
	case field.Word:
		if !field.IsWord(text) {
			return false
		}
		amount = record.Amount(s.batch.Symbol(text))
	}
	s.Measures[key.Measure] = amount
	return true
}

const relativeLimit = int64(365 * 24 * time.Hour)

func (s *Builder) takeTime(key *Key, text string) bool {
	at, err := scalar.Time(text, key.Unit, cmp.Or(s.Zone, time.UTC))
	if err != nil {
		s.batch.Warn("%s %s%s", key.Text, quoted(text), err)
		return false
	}
	// Times may count from the start of a run, and then 0 does not mean unknown.
	if s.flat && at < relativeLimit && len(text) < 15 && (at > 0 || key.Meaning != field.End) {
		at++
	}
	switch key.Meaning {
	case field.Start:
		s.Start = at
	case field.End:
		s.End, s.OpenEnd = at, at == 0
	default:
		s.Timestamp = at
	}
	return true
}
