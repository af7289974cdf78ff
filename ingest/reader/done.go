package reader

import (
	"cmp"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Done finishes the draft. If one of its counts was unreadable, it drops the draft,
// which has been reported, and returns false.
func (s *Builder) Done() bool {
	if s.broken {
		s.Drop()
		return false
	}
	if s.seal != "" {
		s.Unseal(s.seal, s.batch.symbols, s.batch.IDs)
		return true
	}
	if s.Cost == 0 && s.inputCost != 0 && (s.outputCost != 0 || s.Usage.Output == 0) {
		s.Cost = s.inputCost + s.outputCost
	}
	s.settleDialect()
	s.settleKind()
	s.settleFinish()
	if s.settleUsage(); s.Usage.Input > record.MaxTokens || s.Usage.Output > record.MaxTokens {
		s.refuse("the sum of its tokens", "", scalar.ErrTooLarge)
		s.Drop()
		return false
	}
	s.settleTimes()
	if s.Flags.Has(record.Failed) {
		s.ErrorType = cmp.Or(s.ErrorType, s.ExceptionType)
	}
	return true
}

// AwaitEnd marks the span as running if it has begun but not ended. A format that
// records ends calls it before Done.
func (s *Builder) AwaitEnd() {
	if s.Start != 0 && s.End == 0 && !s.Has(field.Duration) {
		s.Flags |= record.Running
	}
}

// HasUsage reports whether the draft was given a token count, even of zero.
func (s *Builder) HasUsage() bool {
	return s.Has(field.InputTokens) || s.Has(field.OutputTokens) || s.Has(field.TotalTokens)
}

// SetUsage gives all counts outright, with the cache and the reasoning included.
func (s *Builder) SetUsage(usage record.Usage) {
	s.Usage, s.Total = usage, usage.Input+usage.Output
	for m := field.InputTokens; m.IsCount(); m++ {
		s.ranks[m] = topRank
	}
}

func (s *Builder) settleKind() {
	if s.Model = cmp.Or(s.Model, s.RequestModel); s.RequestModel == s.Model {
		s.RequestModel = 0
	}
	s.Kind = cmp.Or(s.Kind, s.LooseKind)
	hint := s.batch.hintOf(s.Name)
	switch {
	case s.Kind != record.KindNone:
	case hint.kind != record.KindNone && (!hint.kind.IsCall() || s.Model != 0 || s.HasUsage()):
		s.Kind = hint.kind
	case s.Tool != 0 && s.Usage.Tokens() == 0:
		s.Kind = record.KindTool
	case s.Model != 0 && s.HasUsage() && s.Usage.Tokens() == 0:
		s.Kind = record.KindChat // a call whose usage is missing
	case s.flat && s.Model != 0 && s.Cost != 0:
		s.Kind = record.KindChat
	}
	subject := s.Name
	if hint.kind == s.Kind && hint.subject != 0 {
		subject = hint.subject
	}
	switch {
	case s.Kind == record.KindTool:
		s.Tool = cmp.Or(s.Tool, subject)
	case s.Kind == record.KindAgent:
		s.Agent = cmp.Or(s.Agent, subject)
	case s.Kind.IsCall() && hint.kind == s.Kind:
		s.Model = cmp.Or(s.Model, subject)
	}
}

// settleUsage makes the input include the cache, and the output the reasoning.
func (s *Builder) settleUsage() {
	u := &s.Usage
	u.CacheWrite = max(u.CacheWrite, u.CacheWriteHour)
	cache, sum := u.CacheRead+u.CacheWrite, u.Input+u.Output
	if d := &s.dialect; d.seen && s.Total != sum {
		// A gateway lists Anthropic's cache beside prompt_tokens, which include it.
		s.CacheBeside = s.CacheBeside || d.anthropic && s.hasPlainInput()
		s.ReasoningBeside = s.ReasoningBeside || d.gemini
	}
	if s.Total > sum {
		switch gap := s.Total - sum; {
		case !s.Has(field.InputTokens) && (s.Has(field.OutputTokens) || s.totalIsACall()):
			u.Input = gap
		case !s.Has(field.OutputTokens) && s.Has(field.InputTokens) && !s.CacheBeside:
			u.Output, s.ReasoningBeside = gap, false
		case gap == cache:
			s.CacheBeside = true
		case gap == u.Reasoning:
			s.ReasoningBeside = true
		case gap == cache+u.Reasoning:
			s.CacheBeside, s.ReasoningBeside = true, true
		case u.Reasoning == 0 && !s.CacheBeside && cache <= u.Input && s.Has(field.OutputTokens) && s.isGemini():
			u.Reasoning, s.ReasoningBeside = gap, true
		}
	}
	if s.CacheBeside || cache > u.Input {
		u.Input += cache
	}
	if s.ReasoningBeside || u.Reasoning > u.Output {
		u.Output += u.Reasoning
	}
}

// isGemini reports whether the call's thinking may show in its total alone.
func (s *Builder) isGemini() bool {
	return s.ReasoningBeside || strings.Contains(s.batch.Text(s.Model), "gemini")
}

// totalIsACall reports whether a total with no parts is a call's, and not the size of
// a document or a tool's result. It is then taken as input, so its cost is a floor.
func (s *Builder) totalIsACall() bool {
	return s.Kind.IsCall() || s.Kind == record.KindNone && (s.flat || s.Model != 0)
}

func (s *Builder) settleTimes() {
	switch {
	case s.Timestamp == 0 || s.Start != 0:
	case s.End != 0 && s.Timestamp <= s.End, s.OpenEnd, s.Flags.Has(record.Running):
		s.Start = s.Timestamp
	case s.End == 0:
		s.End = s.Timestamp
	}
	if s.Has(field.Duration) && (s.Start == 0 || s.End == 0) {
		s.Lasted(s.Duration)
	}
	if s.End != 0 {
		s.Flags &^= record.Running
	}
}

// Lasted gives a draft its end, or else its start, from the other and its duration.
func (d *Draft) Lasted(duration time.Duration) {
	switch {
	case d.Start != 0:
		d.End = d.Start + int64(duration)
	case d.End != 0:
		d.Start = max(d.End-int64(duration), 1)
	default:
		d.End, d.Flags = int64(duration), d.Flags|record.DurationOnly
	}
}
