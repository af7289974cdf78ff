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

// rankOf returns the rank of a value that is given now under key.
func (s *Builder) rankOf(key *Key) uint8 {
	if s.inEvent {
		return topRank - key.Rank - eventPenalty
	}
	return topRank - key.Rank
}

// currentRank returns the rank of the value that the draft has for the meaning of key.
func (s *Builder) currentRank(key *Key) *uint8 {
	if key.Meaning == field.Measured {
		return &s.measureRanks[key.Measure]
	}
	return &s.ranks[key.Meaning]
}

// Assign stores a value in the field for its key's meaning, unless the draft has one of
// the same or a higher rank. It reports whether it did, as the functions that it calls do.
func (s *Builder) Assign(key *Key, value Value) bool {
	rank := s.rankOf(key)
	current := s.currentRank(key)
	// A reply may have several choices, whose finish reasons all have one rank.
	if rank <= *current && (rank < *current || key.Meaning != field.Finish) {
		return false
	}
	if scalar.IsBlank(value.Text) {
		s.assignBlank(key.Meaning)
		return false
	}
	assigner := &assigners[key.Meaning]
	if value.Type == field.JSON && !assigner.takesJSON || !assigner.assign(s, key, value) {
		return false
	}
	*current = rank
	return true
}

// assigner stores the values of one meaning.
type assigner struct {
	assign    func(*Builder, *Key, Value) bool
	takesJSON bool // a value may be a list or an object
}

// assigners has room for any Meaning, so that a look-up needs no bounds check.
var assigners [256]assigner

// The functions in assigners call Assign, which reads assigners. To list them in its declaration
// would be an initialisation cycle.
func init() {
	for m := range field.Meanings {
		assigners[m] = assignerOf(m)
	}
}

func assignerOf(m field.Meaning) assigner {
	switch {
	case m == field.Finish:
		return assigner{assign: (*Builder).assignFinish, takesJSON: true}
	case m.IsCount():
		return assigner{assign: (*Builder).assignCount}
	case m.IsMoment():
		return assigner{assign: (*Builder).assignTime}
	case m.IsCost():
		return assigner{assign: (*Builder).assignCost}
	case m == field.Measured:
		return assigner{assign: (*Builder).assignMeasure}
	case m == field.Duration:
		return assigner{assign: (*Builder).assignDuration}
	case m.IsOutcome():
		return assigner{assign: (*Builder).assignOutcome, takesJSON: m == field.Error || m == field.Message}
	}
	return assigner{assign: (*Builder).assignText}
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
func (s *Builder) assignText(key *Key, value Value) bool {
	text := value.Text
	switch value.Type {
	case field.Bool:
		return false
	case field.Number:
		text = strings.TrimSuffix(text, ".0") // pandas writes the integers of a column with gaps as floats
	default:
	}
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
