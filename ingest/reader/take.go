package reader

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Of several keys with one meaning, the one of the highest rank wins.
const (
	topRank      = 255 // of what is Set outright
	eventPenalty = 128 // puts an event's keys below all of the span's own
)

// meanings is a set, with a bit for each.
type meanings uint64

const _ = meanings(1) << (field.Meanings - 1) // they all fit

func (set meanings) has(m field.Meaning) bool { return set>>(m%64)&1 != 0 }

func meaningsThat(are func(field.Meaning) bool) (set meanings) {
	for m := range field.Meanings {
		if are(m) {
			set |= 1 << m
		}
	}
	return set
}

var (
	storedMeanings = meaningsThat(field.Meaning.IsStored)
	spanMeanings   = storedMeanings &^ meaningsThat(field.Meaning.IsEnvelope)
	eventMeanings  = meaningsThat(field.Meaning.IsCount) | 1<<field.Finish | 1<<field.ExceptionType
	whenOrWhose    = meaningsThat(func(m field.Meaning) bool { return m.IsMoment() || m.IsScope() || m.IsAmount() && m != field.Cost })
)

// outright has the keys of what is Set.
var outright = func() (keys [field.Meanings]Key) {
	for m := range field.Meanings {
		keys[m].Meaning, keys[m].Text = m, "a field"
	}
	return keys
}()

// take stores a value under its meaning, unless a better key has given one.
func (s *Builder) take(key *Key, value Value) {
	rank := topRank - key.Rank
	if s.inEvent {
		rank -= eventPenalty
	}
	m := key.Meaning
	best := s.rankOf(key)
	if rank <= *best && (m != field.Finish || rank < *best) {
		return
	}
	if IsBlank(value.Text) {
		s.OpenEnd = s.OpenEnd || m == field.End
		s.NullParent = s.NullParent || m == field.ParentID
		s.NamesParentRun = s.NamesParentRun || m == field.ParentRun
		return
	}
	var taken bool
	switch {
	case m == field.Finish:
		taken = s.takeFinish(value, rank > *best)
	case value.Type == field.JSON && m != field.Error && m != field.Message:
	case m.IsCount():
		taken = s.takeCount(key, value.Text)
	case m.IsMoment():
		taken = s.takeTime(key, value.Text)
	case m.IsCost():
		taken = s.takeCost(key, value.Text)
	case m == field.Measured:
		taken = s.takeMeasure(key, value.Text)
	case m == field.Duration:
		taken = s.takeDuration(key, value.Text)
	case m.IsOutcome():
		taken = s.takeOutcome(m, value.Text)
	case value.Type == field.Number:
		taken = s.takeName(m, strings.TrimSuffix(value.Text, ".0")) // pandas makes floats of a column with gaps
	case value.Type != field.Bool:
		taken = s.takeName(m, value.Text)
	}
	if taken {
		*best = rank
	}
}

// rankOf returns the rank of the key that has given what this key gives, or of none.
func (s *Builder) rankOf(key *Key) *uint8 {
	if key.Meaning == field.Measured {
		return &s.measureRanks[key.Measure]
	}
	return &s.ranks[key.Meaning]
}

// takeFinish lets the reason of most concern stand, as each of several choices has its own.
func (s *Builder) takeFinish(value Value, outranks bool) bool {
	known := s.batch.finishes.Get(value.Text[:min(len(value.Text), maxLabel)])
	if known.reason == record.FinishNone || value.Type == field.Bool || !outranks && known.reason <= s.Finish {
		return false
	}
	s.Finish, s.FinishWord = known.reason, known.word
	return true
}

func (s *Builder) takeName(m field.Meaning, text string) bool {
	b := s.batch
	var symbol *record.Symbol
	switch m {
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
	case field.Kind, field.LooseKind:
		kind := *b.kinds.Get(text[:min(len(text), maxLabel)])
		if m == field.LooseKind {
			s.LooseKind = cmp.Or(kind, s.LooseKind)
		} else {
			s.Kind = cmp.Or(kind, s.Kind)
		}
		return kind != record.KindNone
	case field.Seal:
		s.seal, s.taking = b.keep(text), 1<<field.Service
	case field.Title:
		if !b.DetailsOnly {
			s.Title = b.Symbol(b.oneLine(text))
		}
	case field.RequestID:
		symbol = &s.RequestID
	case field.ParentRun:
		symbol, s.NamesParentRun = &s.ParentRun, true
	case field.Name:
		symbol = &s.Name
	case field.Run:
		symbol = &s.Run
	case field.Session:
		symbol = &s.Session
	case field.Project:
		symbol = &s.Project
	case field.User:
		symbol = &s.User
	case field.Agent:
		symbol = &s.Agent
	case field.Tool:
		symbol = &s.Tool
	case field.Service:
		symbol = &s.Service
	case field.Model:
		symbol = &s.Model
	case field.RequestModel:
		symbol = &s.RequestModel
	case field.Provider:
		symbol = &s.Provider
	case field.Address:
		symbol = &s.Address
	}
	if symbol != nil {
		*symbol = b.Symbol(text)
	}
	return true
}

const maxTitle = 160

// oneLine returns the start of text with its white space collapsed. The result lasts
// until the next call.
func (b *Batch) oneLine(text string) string {
	text = strings.TrimSpace(text)
	line, spaced := b.title[:0], false
	for i := 0; i < len(text); {
		word := i
		for i < min(len(text), maxTitle) && text[i]-'!' <= '~'-'!' {
			i++
		}
		if i == word {
			r, size := utf8.DecodeRuneInString(text[i:])
			if i += size; i > maxTitle {
				return View(append(line, "…"...))
			}
			if isSpace := unicode.IsSpace(r); isSpace || r == utf8.RuneError {
				spaced = spaced || isSpace
				continue
			}
		}
		if spaced {
			line, spaced = append(line, ' '), false
		}
		line = append(line, text[word:i]...)
	}
	return View(line)
}

func isFalse(text string) bool { return text == "0" || strings.EqualFold(text, "false") }

// takeOutcome handles what says that a span failed. Any one sign is enough.
func (s *Builder) takeOutcome(m field.Meaning, text string) bool {
	flag := record.Failed
	var yes bool
	switch m {
	case field.Status:
		status := field.Statuses.Name(text[:min(len(text), maxLabel)])
		if len(text) == 3 && text >= "400" && text <= "599" && TypeOf(text) == field.Number {
			status = "failed" // an HTTP status
		}
		if yes = status != ""; status == "running" {
			flag = record.Running
		}
		if yes {
			s.Flags |= flag
		}
		return yes
	case field.Success:
		yes = isFalse(text)
	case field.Tripped:
		yes, flag = text == "1" || strings.EqualFold(text, "true"), record.Tripped
	case field.Error:
		yes = s.ErrorKey && !isFalse(text) && text != "[]" && text != "{}"
	case field.ErrorType:
		if yes = !isFalse(text); yes && field.IsWord(text) {
			s.ErrorType = s.batch.Symbol(text)
		}
	case field.ExceptionType:
		if field.IsWord(text) {
			s.ExceptionType = s.batch.Symbol(text)
		}
	}
	if yes {
		s.Flags |= flag
	}
	return true
}
