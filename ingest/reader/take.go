package reader

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// takes reports whether an attribute with this meaning counts here.
func (s *Builder) takes(m field.Meaning) bool {
	switch {
	case s.seal != "":
		return m == field.Service && !s.inEvent
	case s.inEvent:
		return m.IsCount() || m == field.Finish || m == field.ExceptionType
	case m.IsEnvelope():
		return s.Flat
	}
	return m.IsStored()
}

// take stores a value under its meaning, unless a better key has given one.
func (s *Builder) take(key string, f field.Field, value Value) {
	rank := 255 - f.Rank
	if s.inEvent {
		rank -= 128
	}
	m, text := f.Meaning, value.Text
	if rank <= s.ranks[m] && (m != field.Finish || rank < s.ranks[m]) {
		return
	}
	if isBlank(text) {
		s.OpenEnd = s.OpenEnd || m == field.End
		return
	}
	var taken bool
	switch {
	case m.IsCount():
		taken = s.takeCount(key, m, value)
	case m == field.Finish:
		known := s.batch.finishes.Get(text[:min(len(text), maxLabel)])
		// Each of several choices has its own reason. The one of most concern stands.
		taken = known.reason != model.FinishNone && value.Type != field.Bool && (rank > s.ranks[m] || known.reason > s.Finish)
		if taken {
			s.Finish, s.FinishWord = known.reason, known.word
		}
	case value.Type == field.JSON && m != field.Error && m != field.Message:
	case m.IsMoment(), m.IsAmount():
		taken = s.takeMeasure(key, f, text)
	case m.IsOutcome():
		taken = s.takeOutcome(m, value)
	default:
		if value.Type == field.Number {
			text = strings.TrimSuffix(text, ".0") // pandas makes floats of a column with gaps
		}
		taken = value.Type != field.Bool && s.takeName(m, text)
	}
	if taken {
		s.ranks[m] = rank
	}
}

func (s *Builder) takeName(m field.Meaning, text string) bool {
	b := s.batch
	var symbol *model.Symbol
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
		s.Call = model.KeyOf(text)
	case field.Kind, field.LooseKind:
		kind := *b.kinds.Get(text[:min(len(text), maxLabel)])
		if m == field.LooseKind {
			s.LooseKind = cmp.Or(kind, s.LooseKind)
		} else {
			s.Kind = cmp.Or(kind, s.Kind)
		}
		return kind != model.KindNone
	case field.Seal:
		s.seal = b.keep(text)
	case field.Title:
		if !b.DetailsOnly {
			s.Title = b.Symbol(oneLine(text))
		}
	case field.RequestID:
		symbol = &s.RequestID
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

// oneLine returns the start of text with its white space collapsed.
func oneLine(text string) string {
	const most = 160
	text = strings.TrimSpace(text)
	line := strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), most)], "")), " ")
	if len(text) > most {
		line += "…"
	}
	return line
}

func (s *Builder) takeCount(key string, m field.Meaning, value Value) bool {
	if value.Type == field.JSON {
		return false
	}
	count, err := Count(value.Text)
	if err != nil {
		// A key such as "tokens" may hold something else.
		if m != field.TotalTokens || !errors.Is(err, errNotCount) {
			s.refuse(key, value.Text, err)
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
	if isBlank(value.Text) || value.Type == field.JSON {
		return
	}
	switch count, err := Count(value.Text); {
	case err != nil:
		s.refuse(key, value.Text, err)
	case *sum+count > model.MaxTokens:
		s.refuse("the sum with "+key, "", errAbsurd)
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

func (s *Builder) takeMeasure(key string, f field.Field, text string) bool {
	switch f.Meaning {
	case field.Cost:
		cost, ok := Number(text)
		if ok && (cost < 0 || cost >= maxCost) {
			s.batch.Warn("%s %sis negative or absurd, so it was left out", key, quoted(text))
		} else if ok {
			s.Cost = cmp.Or(cost, s.Cost)
		}
		return ok && cost > 0 && cost < maxCost
	case field.Start, field.End, field.Timestamp:
		return s.takeTime(key, f, text)
	}
	duration, ok := Duration(text, f.Unit)
	if !ok {
		s.batch.Warn("%s %sis not a length of time, so it was left out", key, quoted(text))
		return false
	}
	switch seconds := float32(float64(duration) / float64(time.Second)); f.Meaning {
	case field.LoadTime:
		s.Timing.Load = seconds
	case field.PromptTime:
		s.Timing.Prompt = seconds
	case field.GenerateTime:
		s.Timing.Generate = seconds
	default:
		s.Duration = duration
	}
	return true
}

const relativeLimit = int64(365 * 24 * time.Hour)

func (s *Builder) takeTime(key string, f field.Field, text string) bool {
	at, err := Time(text, f.Unit, cmp.Or(s.Zone, time.UTC))
	if err != nil {
		s.batch.Warn("%s %s%s", key, quoted(text), err)
		return false
	}
	// Times may count from the start of a run, and then 0 does not mean unknown.
	if s.Flat && at < relativeLimit && len(text) < 15 && (at > 0 || f.Meaning != field.End) {
		at++
	}
	switch f.Meaning {
	case field.Start:
		s.Start = at
	case field.End:
		s.End, s.OpenEnd = at, at == 0
	default:
		s.Timestamp = at
	}
	return true
}

func isFalse(text string) bool { return text == "0" || strings.EqualFold(text, "false") }

// takeOutcome handles what says that a span failed. Any one sign is enough.
func (s *Builder) takeOutcome(m field.Meaning, value Value) bool {
	text, flag := value.Text, model.Failed
	var yes bool
	switch m {
	case field.Status:
		status := field.Statuses.Name(text[:min(len(text), maxLabel)])
		if len(text) == 3 && text >= "400" && text <= "599" && TypeOf(text) == field.Number {
			status = "failed" // an HTTP status
		}
		if yes = status != ""; status == "running" {
			flag = model.Running
		}
		if yes {
			s.Flags |= flag
		}
		return yes
	case field.Level:
		s.ErrorLevel = strings.EqualFold(text, "error") || strings.EqualFold(text, "fatal") || strings.EqualFold(text, "critical")
	case field.Success:
		yes = isFalse(text)
	case field.Tripped:
		yes, flag = text == "1" || strings.EqualFold(text, "true"), model.Tripped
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
