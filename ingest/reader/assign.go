package reader

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Of several values with one meaning, that of the highest rank wins. The rank is topRank
// less the key's position in the field table, and 0 stands for no value.
const (
	topRank      = 255 // of a value that is given to Set
	eventPenalty = 128 // puts an event's keys below all of the span's own
)

// keysOfSet has a key of the top rank for each meaning. Its text appears in faults.
var keysOfSet = func() (keys [field.Meanings]Key) {
	for m := range field.Meanings {
		keys[m] = Key{Field: field.Field{Meaning: m}, Text: "a field"}
	}
	return keys
}()

// currentRank returns the rank of the value that the draft has for the meaning of key.
func (s *Builder) currentRank(key *Key) *uint8 {
	if key.Meaning == field.Measured {
		return &s.measureRanks[key.Measure]
	}
	return &s.ranks[key.Meaning]
}

// Assign stores a value in the field for its key's meaning, unless the draft has one of
// the same or a higher rank. It reports whether it did, as the functions that it calls do.
func (s *Builder) Assign(key *Key, value Value) (usable bool) {
	rank := topRank - key.Rank
	if s.inEvent {
		rank -= eventPenalty
	}
	m := key.Meaning
	current := s.currentRank(key)
	// A reply may have several choices, whose finish reasons all have one rank.
	if rank < *current || rank == *current && m != field.Finish {
		return false
	}
	if scalar.IsBlank(value.Text) {
		s.assignBlank(m)
		return false
	}
	switch {
	case m == field.Finish:
		usable = s.assignFinish(value, rank > *current)
	case value.Type == field.JSON && m != field.Error && m != field.Message:
		// No other meaning can be a list or an object.
	case m.IsCount():
		usable = s.assignCount(key, value.Text)
	case m.IsMoment():
		usable = s.assignTime(key, value.Text)
	case m.IsCost():
		usable = s.assignCost(key, value.Text)
	case m == field.Measured:
		usable = s.assignMeasure(key, value.Text)
	case m == field.Duration:
		usable = s.assignDuration(key, value.Text)
	case m.IsOutcome():
		usable = s.assignOutcome(m, value.Text)
	case value.Type == field.Number:
		// pandas writes the integers of a column with gaps as floats.
		usable = s.assignText(key, strings.TrimSuffix(value.Text, ".0"))
	case value.Type != field.Bool:
		usable = s.assignText(key, value.Text)
	}
	if usable {
		*current = rank
	}
	return usable
}

// assignBlank remembers a key that says something even when it has no value.
func (s *Builder) assignBlank(m field.Meaning) {
	switch m {
	case field.End:
		s.OpenEnd = true
	case field.InputTokens, field.OutputTokens:
		s.hasBlankCount = true
	case field.ParentID:
		s.NullParent = true
	case field.ParentRun:
		s.NamesParentRun = true
	}
}

// assignText stores an id, a name or a word.
func (s *Builder) assignText(key *Key, text string) bool {
	b := s.batch
	switch key.Meaning {
	case field.TraceID:
		s.Trace = b.TraceID(text)
	case field.SpanID:
		s.ID = b.SpanID(text)
	case field.RecordID:
		s.RecordID = b.SpanID(text)
	case field.ParentID:
		s.Parent = b.SpanID(text)
	case field.CallID:
		s.Call = record.KeyOf(text)
	case field.Kind:
		kind := b.kindOf(text)
		s.Kind = cmp.Or(kind, s.Kind)
		return kind != record.KindNone
	case field.LooseKind:
		kind := b.kindOf(text)
		s.LooseKind = cmp.Or(kind, s.LooseKind)
		return kind != record.KindNone
	case field.Seal:
		s.seal = b.detailTexts.Clone(text)
	case field.Title:
		if !b.DetailsOnly {
			s.Title = b.title(text)
		}
	case field.RequestID:
		s.RequestID = b.Symbol(text)
	case field.ParentRun:
		s.ParentRun = b.Symbol(text)
		s.NamesParentRun = true
	case field.Name:
		s.Name = b.nameUnder(key, text)
	case field.Run:
		s.Run = b.Symbol(text)
	case field.Session:
		s.Session = b.Symbol(text)
	case field.Project:
		s.Project = b.Symbol(text)
	case field.User:
		s.User = b.Symbol(text)
	case field.Agent:
		s.Agent = b.Symbol(text)
	case field.Tool:
		s.Tool = b.Symbol(text)
	case field.Service:
		s.Service = b.Symbol(text)
	case field.Model:
		s.Model = b.Symbol(text)
	case field.RequestModel:
		s.RequestModel = b.Symbol(text)
	case field.Provider:
		s.Provider = b.Symbol(text)
	case field.Address:
		s.Address = b.Symbol(text)
	default:
		panicNoField(key.Meaning)
	}
	return true
}

// panicNoField reports a mistake in the program: a meaning that the reader has no field
// for. A test gives a value to every stored meaning, so a new one cannot be forgotten.
func panicNoField(m field.Meaning) {
	panic(fmt.Sprintf("reader: a draft has no field for meaning %d", m))
}
